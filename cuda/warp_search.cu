// One warp searches from one place. Each lane tests one child of a node, or one point of a leaf.
#include "core/packet.h"
#include "cuda/hit_lists.cuh"
#include "cuda/tree_search.cuh"

namespace nearglow {
namespace {

static_assert(tree_width == warp::size);

/// Longer lists of hits are sorted by the whole GPU.
constexpr Row most_sorted_by_warp = 1 << 15;

/// Depth-first traversal, nearest child first.
template <class Tree, class Found>
__device__ void traverse(const Tree& tree, const PlaceIn<Tree>& place, Found& found) {
  if (!place.is_finite()) return;
  int level = tree.levels - 1;
  unsigned index = 0;
  const auto open = [&] {
    const auto& node = tree.node(level, index);
    const Key key = place.rough(node, lane());
    if constexpr (std::is_same_v<Found, HitCounter>) {
      if (key <= found.limit.fails_above && place.admits_all(node, lane(), found.limit)) {
        found.own += tree.points_under(level, index * tree_width + lane());
        return no_key;
      }
    }
    return key;
  };

  Key above[most_tree_levels];  // This lane's child of each node on the path. no_key once it is visited.
  for (Key key = open();;) {
    const Key next = warp::least(key);
    if (next > found.limit.fails_above) {
      if (++level == tree.levels) return;
      index /= tree_width;
      key = above[level];
      continue;
    }
    unsigned child = next % tree_width;
    if (next >= found.limit.passes_below) {
      // Rough keys cannot order the children that are left, or tell them from the limit.
      const Hit bound = place.exact(tree.node(level, index), lane());
      if (!(bound < found.limit.hit)) key = no_key;
      if (!warp::any(key != no_key)) continue;
      child = warp::best_lane(key != no_key ? bound : Hit::none());
    }
    if (lane() == child) key = no_key;
    if (level == 0) {
      found.add(place, tree.leaf(index * tree_width + child));
    } else {
      above[level--] = key;
      index = index * tree_width + child;
      key = open();
    }
  }
}

template <class Tree>
__global__ void count_hits(Tree tree, PlaceList list, NeighbourQuery query) {
  for (unsigned i = grid_warp(); i < list.size(); i += grid_warps()) {
    const std::uint32_t row = list.row_at(i);
    HitCounter found{query.limit};
    traverse(tree, PlaceIn<Tree>(list.places, row), found);
    if (const unsigned count = warp::sum(found.own); lane() == 0) query.counts[row] = count;
  }
}

/// For the places that have room for 1 to 32 hits.
template <class Tree>
__global__ void find_few(Tree tree, PlaceList list, NeighbourQuery query) {
  for (unsigned i = grid_warp(); i < list.size(); i += grid_warps()) {
    const std::uint32_t row = list.row_at(i);
    const auto [out, room] = query.room_of(row);
    if (room == 0 || room > warp::size) continue;
    LaneHits found{list.has_thresholds ? packet::narrowed(query.limit, out.distances[0]) : query.limit,
                   static_cast<unsigned>(room)};
    traverse(tree, PlaceIn<Tree>(list.places, row), found);
    __syncwarp();
    if (lane() < room) found.own.write(out, lane(), tree.rows);
  }
}

/// A range of the answers that is still to be sorted.
struct Unsorted {
  Row first;
  Row count;
};

/// What find_many works in. A search for the k nearest has `capacity` hits for each of `warps` warps. A
/// search within a radius works in its answers, and lists those that are too long for a warp to sort.
struct ManyRoom {
  HitArrays hits;
  Row capacity = 0;
  Row warps = UINT32_MAX;
  Unsorted* unsorted = nullptr;
  unsigned* unsorted_count = nullptr;
};

/// For the places that have room for more.
template <class Tree>
__global__ void find_many(Tree tree, PlaceList list, NeighbourQuery query, ManyRoom work) {
  const auto warps = static_cast<unsigned>(min(Row{grid_warps()}, work.warps));
  for (unsigned i = grid_warp(); grid_warp() < warps && i < list.size(); i += warps) {
    const std::uint32_t row = list.row_at(i);
    const auto [out, room] = query.room_of(row);
    if (room <= warp::size) continue;
    const bool is_in_place = work.capacity == 0;
    AppendedHits found{query.limit, room, is_in_place ? out : work.hits.from(grid_warp() * work.capacity),
                       is_in_place ? room : work.capacity};
    traverse(tree, PlaceIn<Tree>(list.places, row), found);
    if (!is_in_place || found.size <= most_sorted_by_warp) {
      found.sort();
    } else if (lane() == 0) {
      work.unsorted[atomicAdd(work.unsorted_count, 1)] = {static_cast<Row>(out.rows - query.hits.rows),
                                                          found.size};
    }
    for (Row slot = (is_in_place ? found.size : 0) + lane(); slot < room; slot += warp::size) {
      out.distances[slot] = slot < found.size ? found.hits.distances[slot] : HUGE_VAL;
      out.rows[slot] = slot < found.size ? found.hits.rows[slot] : tree.rows;
    }
    __syncwarp();
  }
}

__global__ void order_pairs(HitArrays hits, Row count, Row mask) {
  for (Row pair = grid_thread(); pair < bitonic_pairs(count); pair += grid_threads()) {
    order_pair(hits, count, mask, pair);
  }
}

/// For a very large k, of one place for each warp. It finds by bisection a radius that admits little more
/// than k points, and leaves them unsorted and padded in the warp's part of `work`.
template <class Tree>
__global__ void gather_nearest(Tree tree, PlaceList list, NeighbourQuery query, ManyRoom work) {
  for (unsigned i = grid_warp(); i < list.count; i += grid_warps()) {
    const PlaceIn<Tree> place(list.places, list.row_at(i));
    AppendedHits found{query.limit, query.k, work.hits.from(i * work.capacity), work.capacity};
    for (std::uint64_t low = 0; low < found.limit.hit.distance_bits;) {
      HitCounter counter{HitLimit(Hit{low + (found.limit.hit.distance_bits - low) / 2, no_row})};
      traverse(tree, place, counter);
      const unsigned count = warp::sum(counter.own);
      if (count < query.k) {
        low = counter.limit.hit.distance_bits + 1;
        continue;
      }
      found.limit = counter.limit;
      if (count + warp::size <= work.capacity) break;
    }
    traverse(tree, place, found);
    for (Row slot = found.size + lane(); slot < work.capacity; slot += warp::size) {
      Hit::none().write(found.hits, slot, no_row);
    }
  }
}

__global__ void copy_nearest(PlaceList list, NeighbourQuery query, ManyRoom work, Row all_rows) {
  for (Row i = grid_thread(); i < list.count * query.k; i += grid_threads()) {
    const auto place = static_cast<unsigned>(i / query.k);
    const Row slot = place * work.capacity + i % query.k;
    Hit::at(work.hits.distances[slot], static_cast<std::uint32_t>(work.hits.rows[slot]))
        .write(query.hits, list.row_at(place) * query.k + i % query.k, all_rows);
  }
}

/// For the queries that may have no more hits than room for them.
template <class Tree>
void find_many_in_place(Launcher& launcher, const Tree& tree, const PlaceList& list,
                        const NeighbourQuery& query) {
  ManyRoom work;
  launcher.scratch_array().share_out("a search", part(work.unsorted, list.count),
                                     part(work.unsorted_count, 1));
  launcher.device().clear(work.unsorted_count, sizeof(unsigned));
  launcher.launch_blocks(find_many<Tree>, divide_up(list.count, 8), tree, list, query, work);
  unsigned count = 0;
  launcher.device().copy(&count, work.unsorted_count, sizeof count);
  std::vector<Unsorted> ranges(count);
  if (count > 0) launcher.device().copy(ranges.data(), work.unsorted, count * sizeof(Unsorted));
  for (const Unsorted& range : ranges) {
    for_each_bitonic_step(range.count, [&](Row mask) {
      launcher.launch(order_pairs, range.count, query.hits.from(range.first), range.count, mask);
    });
  }
}

template <class Tree>
void find_many_nearest(Launcher& launcher, const Tree& tree, const PlaceList& list,
                       const NeighbourQuery& query) {
  constexpr Row most_hits = 16 << 20;
  ManyRoom work{.capacity = std::bit_ceil(query.k + query.k / 2 + warp::size)};
  work.warps = std::clamp<Row>(most_hits / work.capacity, 1, std::min(list.count, 1U << 14));
  const Row hits = work.warps * work.capacity;
  launcher.scratch_array().share_out("a search", part(work.hits.distances, hits), part(work.hits.rows, hits));
  if (work.capacity <= most_sorted_by_warp)
    return launcher.launch_blocks(find_many<Tree>, divide_up(work.warps, 8), tree, list, query, work);
  for (Row done = 0; done < list.count; done += work.warps) {
    const PlaceList some{list.places, list.rows, static_cast<unsigned>(list.first + done),
                         static_cast<unsigned>(std::min(work.warps, list.count - done))};
    launcher.launch_blocks(gather_nearest<Tree>, divide_up(some.count, 8), tree, some, query, work);
    // No step reaches from one place's part into the next, so all are sorted at once.
    const Row gathered = some.count * work.capacity;
    for_each_bitonic_step(
        work.capacity, [&](Row mask) { launcher.launch(order_pairs, gathered, work.hits, gathered, mask); });
    launcher.launch(copy_nearest, some.count * query.k, some, query, work, tree.rows);
  }
}

}  // namespace

void search_by_warps(Launcher& launcher, const AnyTree& any_tree, const PlaceList& list,
                     const NeighbourQuery& query) {
  const auto search = [&]<class Tree>(const Tree& tree) {
    const Row blocks = divide_up(list.count, 8);
    if (query.counts != nullptr) return launcher.launch_blocks(count_hits<Tree>, blocks, tree, list, query);
    if (query.k <= warp::size) launcher.launch_blocks(find_few<Tree>, blocks, tree, list, query);
    if (query.offsets != nullptr || query.k >= std::max<Row>(tree.points, warp::size + 1))
      return find_many_in_place(launcher, tree, list, query);
    if (query.k > warp::size) find_many_nearest(launcher, tree, list, query);
  };
  std::visit(search, any_tree);
}

}  // namespace nearglow
