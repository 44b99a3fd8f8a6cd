#include "cuda/passes.cuh"

namespace nearglow {
namespace {

using argmin::all_lanes;
using argmin::Entry;
using argmin::warp_size;

static_assert(tile_fanout == warp_size, "each lane takes one child of a box");

__device__ Entry from_lane_0(Entry entry) {
  return __shfl_sync(all_lanes, entry, 0);
}

/// One warp's depth-first traversal of a BVH branch, nearest child first. Warps share their best entry
/// through the argmin slot, so most can prune everything after their first tile.
template <class Points, class KeyOf>
struct Traversal {
  const Points& points;
  const TileIndex& index;
  const KeyOf& key_of_point;
  Row first_row;  ///< The launch's first row.
  argmin::Slot* slot;
  Entry best = argmin::none;  ///< The same in every lane.

  __device__ void visit_tile(Row tile) {
    // Issue all loads before using any, so that a tile costs one memory round trip.
    constexpr unsigned steps = tile_rows / warp_size;
    typename Points::Value loaded[steps];
    std::uint32_t offsets[steps];
    PackedColor masks[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      const Row at = min(tile * tile_rows + step * warp_size + lane(), index.sorted_rows - 1);
      loaded[step] = points[at];
      offsets[step] = index.offsets[at];
      masks[step] = index.mask_at(at);
    }
    const auto chunk_start = static_cast<std::uint32_t>(index.chunk_start(tile * tile_rows) - first_row);
    Entry least = argmin::none;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      const Key key = key_of_point(loaded[step]);
      if (key != no_key && key_of_point.admits(key, masks[step]))
        least = min(least, argmin::make_entry(key, chunk_start + offsets[step]));
    }
    least = argmin::warp_min(least);
    best = from_lane_0(lane() == 0 ? argmin::trade(slot, least) : least);
  }

  template <int Level>
  __device__ void visit(Row box) {
    if constexpr (Level == 0) {
      visit_tile(box);
    } else {
      const Row child = box * tile_fanout + lane();
      Key bound =
          index.has_box(Level - 1, child) ? key_of_point.bound(index.box<Points>(Level - 1, child)) : no_key;
      while (true) {
        const Entry next = from_lane_0(argmin::warp_min(argmin::make_entry(bound, lane())));
        // A box whose bound equals the best key may hold a tie with a lower row.
        if (argmin::key_in(next) == no_key || argmin::key_in(next) > argmin::key_in(best)) return;
        if (lane() == argmin::row_in(next)) bound = no_key;
        visit<Level - 1>(box * tile_fanout + argmin::row_in(next));
      }
    }
  }
};

constexpr int branch_level = tile_levels - 1;
constexpr Row branch_rows = rows_under(branch_level);

template <class Points, class KeyOf>
__global__ void search_branches(Points points, TileIndex index, KeyOf key_of_point, Row first_row,
                                unsigned branches, Reduction reduction) {
  Traversal<Points, KeyOf> traversal{points, index, key_of_point, first_row, reduction.slot};
  for (unsigned branch = grid_warp(); branch < branches; branch += grid_warps()) {
    traversal.template visit<branch_level>(first_row / branch_rows + branch);
  }
  argmin::grid_min(traversal.best, reduction.slot, reduction.result);
}

/// An atomic append buffer. `count` keeps rising past `most`, but the excess candidates are dropped.
struct CandidateBuffer {
  Candidate* items;
  unsigned long long* count;
  std::size_t most;

  __device__ void add(Candidate candidate) const {
    if (const auto place = atomicAdd(count, 1); place < most) items[place] = candidate;
  }

  /// The same in every lane.
  __device__ bool is_full() const {
    return __any_sync(all_lanes, cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>(*count).load(
                                     cuda::memory_order_relaxed) >= most);
  }
};

/// Each warp takes a group of 32 tiles. Each lane tests one tile's box, then the warp reads those that pass.
template <class Points, class KeyOf>
__global__ void collect_groups(Points points, TileIndex index, KeyOf key_of_point, Candidate limit,
                               CandidateBuffer buffer) {
  for (Row group = grid_warp(); group * rows_under(1) < points.count; group += grid_warps()) {
    const bool is_sorted = min((group + 1) * rows_under(1), points.count) <= index.sorted_rows;
    if (is_sorted && key_of_point.bound(index.box<Points>(1, group)) > limit.key) continue;
    if (buffer.is_full()) return;

    const Row tile = group * tile_fanout + lane();
    const bool passes =
        !index.has_box(0, tile) || key_of_point.bound(index.box<Points>(0, tile)) <= limit.key;
    for (unsigned tiles = __ballot_sync(all_lanes, passes); tiles != 0; tiles &= tiles - 1) {
      const Row first = (group * tile_fanout + __ffs(tiles) - 1) * tile_rows;
      for (Row slot = first + lane(); slot < min(first + tile_rows, points.count); slot += warp_size) {
        const Key key = key_of_point(points[slot]);
        if (key == no_key || key > limit.key || !key_of_point.admits(key, index.mask_at(slot))) continue;
        if (const Row row = index.row_at(slot); key < limit.key || row <= limit.row) buffer.add({key, row});
      }
    }
  }
}

}  // namespace

Candidate search_tiles(Launcher& launcher, const Positions& positions, const TileIndex& index,
                       const Metric& metric) {
  // Launches cover whole branches and sorted chunks, so every slot's row is within the launch's range.
  const Row launch_rows = std::bit_floor(std::max(launcher.tuning().chunk_rows, branch_rows));
  return with_types(
      positions, metric, [&]<class Points, class KeyOf>(const Points& points, const KeyOf& key_of_point) {
        return launcher.reduce(index.sorted_rows, launch_rows, [&](Row first, Row rows, Reduction reduction) {
          const auto branches = static_cast<unsigned>(divide_up(rows, branch_rows));
          launcher.launch(search_branches<Points, KeyOf>, Row{branches} * warp_size, points, index,
                          key_of_point, first, branches, reduction);
        });
      });
}

std::vector<Candidate> collect_on_device(Launcher& launcher, const Positions& positions,
                                         const TileIndex& index, const Metric& metric, Candidate limit,
                                         std::size_t most) {
  const Device& device = launcher.device();
  // The counter occupies the first item of the allocation.
  auto* room = static_cast<Candidate*>(launcher.scratch((most + 1) * sizeof(Candidate)));
  const CandidateBuffer buffer{room + 1, reinterpret_cast<unsigned long long*>(room), most};
  device.clear(buffer.count, sizeof(*buffer.count));
  with_types<void>(
      positions, metric, [&]<class Points, class KeyOf>(const Points& points, const KeyOf& key_of_point) {
        launcher.launch(collect_groups<Points, KeyOf>, divide_up(points.count, rows_under(1)) * warp_size,
                        points, index, key_of_point, limit, buffer);
      });
  unsigned long long count = 0;
  device.copy(&count, buffer.count, sizeof(count));
  std::vector<Candidate> found(std::min<std::size_t>(count, most));
  if (!found.empty()) device.copy(found.data(), buffer.items, found.size() * sizeof(Candidate));
  return found;
}

}  // namespace nearglow
