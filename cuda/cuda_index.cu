#include "cuda/cuda_index.cuh"

#include "core/stopwatch.h"
#include "core/text.h"
#include "cuda/curve_sort.cuh"
#include "cuda/device_positions.h"
#include "cuda/warp.cuh"

namespace nearglow {
namespace {

/// Fewer places than this run all at once, so their order does not matter.
constexpr Row least_sorted_places = 4096;
/// Packets pay if there is a place for every so many points.
constexpr Row most_points_per_packed_place = 16;

/// Frees large scratch arrays when a call ends, in whatever way. Small ones are kept, since allocating takes
/// longer than a search.
class ScratchTrimmer {
 public:
  ScratchTrimmer(Launcher& launcher, GrowingDeviceArray& scratch)
      : arrays_{&launcher.scratch_array(), &scratch} {}
  ScratchTrimmer(const ScratchTrimmer&) = delete;
  ScratchTrimmer& operator=(const ScratchTrimmer&) = delete;
  ~ScratchTrimmer() {
    for (GrowingDeviceArray* array : arrays_) {
      if (array->bytes() > most_kept_bytes) *array = {};
    }
  }

 private:
  static constexpr std::size_t most_kept_bytes = 256 << 20;

  std::array<GrowingDeviceArray*, 2> arrays_;
};

/// Each warp gathers one leaf's points, and describes the leaf to its parent.
template <class Points>
__global__ void build_leaves(Points points, const std::uint32_t* order, TreeOf<Points> tree) {
  for (unsigned leaf = grid_warp(); leaf < tree.nodes_at(0) * tree_width; leaf += grid_warps()) {
    const Row slot = Row{leaf} * tree_width + lane();
    const std::uint32_t row = slot < tree.points ? order[slot] : no_row;
    const auto point = row != no_row ? points[row] : typename Points::Value(INFINITY);
    if (leaf < tree.leaves) tree.leaf(leaf).set(lane(), point, row);
    Box<typename Points::Number, Points::axis_count> box;
    box.add(point);
    box = warp::bounds(box);
    if (const std::uint32_t first_row = warp::least(row); lane() == 0)
      tree.node(0, leaf / tree_width).set(leaf % tree_width, box, first_row);
  }
}

template <class Tree>
__global__ void build_level(Tree tree, int level) {
  for (unsigned index = grid_warp(); index < tree.nodes_at(level) * tree_width; index += grid_warps()) {
    const bool exists = index < tree.nodes_at(level - 1);
    const auto box = warp::bounds(exists ? tree.node(level - 1, index).box(lane())
                                         : Box<typename Tree::Number, Tree::axis_count>{});
    const std::uint32_t first_row =
        warp::least(exists ? tree.node(level - 1, index).first_rows[lane()] : no_row);
    if (lane() == 0) tree.node(level, index / tree_width).set(index % tree_width, box, first_row);
  }
}

}  // namespace

CudaIndex::CudaIndex(Launcher& launcher, GrowingDeviceArray& scratch, const Positions& positions,
                     const RowSet* kept, const ProgressRange& progress)
    : launcher_(launcher), scratch_(scratch) {
  const ScratchTrimmer trimmer(launcher, scratch);
  Uploads uploads(launcher.device(), "the rows to index");
  const DeviceOrder order =
      sort_along_curve(launcher, scratch, positions,
                       kept != nullptr ? uploads.add(kept->words()) : std::span<std::uint64_t>(), progress);
  points_ = order.placed;
  with_type(positions, [&]<class Points>(const Points& points) {
    TreeOf<Points> tree{{points.count, order.placed}};
    memory_ = allocate_device<std::byte>(tree.bytes(), "an index of " + counted(order.placed, "point"));
    tree.memory = memory_.get();
    constexpr Row node_threads = tree_width * warp::size;
    launcher.launch(build_leaves<Points>, tree.nodes_at(0) * node_threads, points, order.rows, tree);
    for (int level = 1; level < tree.levels; ++level) {
      launcher.launch(build_level<TreeOf<Points>>, tree.nodes_at(level) * node_threads, tree, level);
    }
    tree_ = tree;
  });
  launcher.device().finish();
}

void CudaIndex::search(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress) {
  const ScratchTrimmer trimmer(launcher_, scratch_);
  places.memory == Memory::host ? search_from_host(places, query, progress)
                                : search_on_device(places, query, progress);
}

void CudaIndex::search_on_device(const Positions& places, const NeighbourQuery& query,
                                 const ProgressRange& progress) {
  const DeviceOrder order = places.count >= least_sorted_places
                                ? sort_along_curve(launcher_, scratch_, places, {}, progress)
                                : DeviceOrder{};
  const bool uses_packets = order.rows != nullptr && query.k >= 1 && query.k <= most_packet_k &&
                            places.count * most_points_per_packed_place >= points_;
  // Slices are sized to take about this long, so that a search can be cancelled and shares the GPU with a
  // display. The first is short even if every place has to look at every point.
  constexpr double slice_seconds = 0.05;
  const Row least_slice = std::clamp<Row>((32 << 20) / (query.k + 1), 1, least_sorted_places);
  Row slice = std::max(least_slice, std::min((Row{1} << 37) / (points_ + 1),
                                             (query.k > 0 ? 32 << 20 : 1 << 21) / (query.k + 31)));
  for (Row first = 0; first < places.count;) {
    const Stopwatch watch;
    PlaceList list{places, order.rows, static_cast<unsigned>(first),
                   static_cast<unsigned>(std::min(slice, places.count - first))};
    first += list.count;
    if (uses_packets) {
      auto* left_over_count = static_cast<unsigned*>(launcher_.scratch(sizeof(unsigned)));
      launcher_.device().clear(left_over_count, sizeof(unsigned));
      search_by_packets(launcher_, tree_, list, query, order.spare, left_over_count);
      list = {places, order.spare, 0, list.count, left_over_count, true};
    }
    search_by_warps(launcher_, tree_, list, query);
    launcher_.device().finish();
    progress.report(static_cast<double>(first) / static_cast<double>(places.count));
    const double growth = std::min(slice_seconds / watch.seconds(), 128.0);
    slice = std::max(least_slice, static_cast<Row>(list.count * growth));
  }
}

void CudaIndex::search_from_host(const Positions& places, const NeighbourQuery& query,
                                 const ProgressRange& progress) {
  constexpr Row most_hits = 32 << 20;
  const auto hits_before = [&](Row place) {
    return query.offsets != nullptr ? query.offsets[place] : place * query.k;
  };
  const Device& device = launcher_.device();
  GrowingDeviceArray room;
  for (Row first = 0, count = 0; first < places.count; first += count) {
    for (count = std::min(places.count - first, most_hits);
         count > 1 && hits_before(first + count) - hits_before(first) > most_hits;) {
      count = divide_up(count, 2);
    }
    const Row hits = hits_before(first + count) - hits_before(first);
    NeighbourQuery part_query = query;
    Row* per_place = nullptr;
    room.share_out("a search's answers", part(part_query.hits.distances, hits),
                   part(part_query.hits.rows, hits), part(per_place, count + 1));
    if (query.counts != nullptr) part_query.counts = per_place;
    if (query.offsets != nullptr) {
      std::vector<Row> offsets(count + 1);
      std::ranges::transform(std::span(query.offsets + first, count + 1), offsets.begin(),
                             [&](Row offset) { return offset - query.offsets[first]; });
      device.copy(per_place, offsets.data(), offsets.size() * sizeof(Row));
      part_query.offsets = per_place;
    }
    const DevicePositions uploaded = upload_positions(device, places.slice(first, count));
    const auto share = [&](Row place) {
      return static_cast<double>(place) / static_cast<double>(places.count);
    };
    search_on_device(uploaded.positions, part_query, progress.part(share(first), share(first + count)));
    if (query.counts != nullptr) device.copy(query.counts + first, per_place, count * sizeof(Row));
    if (hits == 0) continue;
    const HitArrays out = query.hits.from(hits_before(first));
    device.copy(out.distances, part_query.hits.distances, hits * sizeof(double));
    device.copy(out.rows, part_query.hits.rows, hits * sizeof(Row));
  }
}

}  // namespace nearglow
