#include "cuda/passes.cuh"

#include "cuda/warp.cuh"

namespace nearglow {
namespace {

using argmin::all_lanes;
using argmin::Entry;
using argmin::warp_size;

static_assert(tile_fanout == warp_size, "each lane takes one child of a box");

__device__ Entry from_lane_0(Entry entry) {
  return __shfl_sync(all_lanes, entry, 0);
}

/// The best of this lane's share of a tile, with its row counted from `first_row`.
template <class Points, class KeyOf>
__device__ Entry least_in_tile(const Points& points, const TileIndex& index, const KeyOf& key_of_point,
                               Row first_row, Row tile) {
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
  const auto volume_start = static_cast<std::uint32_t>(index.volume_start(tile * tile_rows) - first_row);
  Entry least = argmin::none;
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const Key key = key_of_point(loaded[step]);
    if (key != no_key && key_of_point.admits(key, masks[step]))
      least = min(least, argmin::make_entry(key, volume_start + offsets[step]));
  }
  return least;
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
    const Entry least = argmin::warp_min(least_in_tile(points, index, key_of_point, first_row, tile));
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

/// The boxes of one level that may hold the nearest point. `count` keeps rising past `most`.
struct OpenBoxes {
  static constexpr unsigned most = 256;

  unsigned count;
  unsigned boxes[most];
};

/// One block lists which of `count` boxes may hold the nearest point, and says whether they fit the list.
/// Every box holds a point within its reach, so the least reach so far, `limit`, rules out all boxes beyond.
template <class Points, class KeyOf, class BoxAt>
__device__ bool open_boxes(const TileIndex& index, const KeyOf& key_of_point, int level, unsigned count,
                           const BoxAt& box_at, Key& limit, OpenBoxes& open) {
  const auto last_box = static_cast<unsigned>((index.sorted_rows - 1) / rows_under(level));
  Key least_reach = no_key;
  Key least_bound = no_key;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    const auto box = index.box<Points>(level, min(box_at(i), last_box));
    least_reach = min(least_reach, key_of_point.reach(box));
    least_bound = min(least_bound, key_of_point.bound(box));
  }
  least_reach = warp::least(least_reach);
  if (lane() == 0) atomicMin(&limit, least_reach);
  __syncthreads();

  // Few threads have to look at their boxes again.
  for (unsigned i = threadIdx.x; i < count && least_bound <= limit; i += blockDim.x) {
    const unsigned box = box_at(i);
    if (box > last_box || key_of_point.bound(index.box<Points>(level, box)) > limit) continue;
    if (const unsigned place = atomicAdd(&open.count, 1); place < OpenBoxes::most) open.boxes[place] = box;
  }
  __syncthreads();
  return open.count <= OpenBoxes::most;
}

constexpr unsigned descent_threads = 1024;

/// One block goes down the BVH breadth first, so that a pick costs a memory round trip for each level and no
/// global atomic. It gives argmin::none if too many boxes are about equally near, or if all the points within
/// the limit are masked.
template <class Points, class KeyOf>
__global__ void __launch_bounds__(descent_threads) descend(Points points, TileIndex index, KeyOf key_of_point,
                                                           Row first_row, unsigned branches, Entry* result) {
  __shared__ Key limit;
  __shared__ OpenBoxes open[tile_levels];
  if (threadIdx.x == 0) limit = no_key - 1;
  if (threadIdx.x < tile_levels) open[threadIdx.x].count = 0;
  __syncthreads();

  const auto branch_at = [&](unsigned i) { return static_cast<unsigned>(first_row / branch_rows) + i; };
  bool fits =
      open_boxes<Points>(index, key_of_point, branch_level, branches, branch_at, limit, open[branch_level]);
#pragma unroll
  for (int level = branch_level - 1; level >= 0; --level) {
    const OpenBoxes& parents = open[level + 1];
    const auto child_at = [&](unsigned i) {
      return parents.boxes[i / tile_fanout] * tile_fanout + i % tile_fanout;
    };
    fits = fits && open_boxes<Points>(index, key_of_point, level, parents.count * tile_fanout, child_at,
                                      limit, open[level]);
  }
  Entry best = argmin::none;
  for (unsigned i = threadIdx.x / warp_size; fits && i < open[0].count; i += descent_threads / warp_size) {
    best = min(best, least_in_tile(points, index, key_of_point, first_row, open[0].boxes[i]));
  }
  best = argmin::block_min(best);
  if (threadIdx.x != 0) return;
  cuda::atomic_ref<Entry, cuda::thread_scope_system>(*result).store(
      argmin::key_in(best) <= limit ? best : argmin::none, cuda::memory_order_relaxed);
}

/// The argmin of whole volumes, with its row counted from `slots.first`.
template <class Points, class KeyOf>
Candidate search_slots(Launcher& launcher, const Points& points, const TileIndex& index,
                       const KeyOf& key_of_point, RowRange slots) {
  const auto branches = static_cast<unsigned>(divide_up(slots.count, branch_rows));
  if constexpr (requires(Box<typename Points::Number, Points::axis_count> box) { key_of_point.reach(box); }) {
    const auto launch = [&](Row /*first*/, Row /*rows*/, Reduction reduction) {
      launcher.launch_grid(descend<Points, KeyOf>, {1, descent_threads}, points, index, key_of_point,
                           slots.first, branches, reduction.result);
    };
    if (const Candidate best = launcher.reduce(1, 1, launch)) return best;
  }
  return launcher.reduce(1, 1, [&](Row /*first*/, Row /*rows*/, Reduction reduction) {
    launcher.launch(search_branches<Points, KeyOf>, Row{branches} * warp_size, points, index, key_of_point,
                    slots.first, branches, reduction);
  });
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
  // Launches cover whole branches and volumes, so every slot's row is within the launch's range.
  const Row launch_rows =
      std::max({std::bit_floor(launcher.tuning().chunk_rows), Row{1} << index.volume_bits, branch_rows});
  return with_types(positions, metric, [&](const auto& points, const auto& key_of_point) {
    Candidate best;
    for (Row first = 0; first < index.sorted_rows; first += launch_rows) {
      const Candidate found = search_slots(launcher, points, index, key_of_point,
                                           {first, std::min(launch_rows, index.sorted_rows - first)});
      if (found.key < best.key) best = {found.key, first + found.row};
    }
    return best;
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
