#pragma once

#include "cuda/accumulators.cuh"
#include "cuda/tiles.cuh"
#include "scenes/scene_array.h"

/// The passes over points in device memory. Each kind has its own .cu file, with its kernels.
namespace nearglow {

/// The same result as plain_scan, for positions in device memory. `pick_mask` is null, or has one PackedColor
/// per point, which the metric must admit.
PassResult scan_on_device(Launcher& launcher, const Positions& positions, const PackedColor* pick_mask,
                          const Metric& metric, bool wants_runner_up = false);

/// The argmin of the sorted rows by BVH traversal. The result equals a full scan's.
Candidate search_tiles(Launcher& launcher, const Positions& positions, const TileIndex& index,
                       const Metric& metric);

/// As PointSet::collect, over sorted and unsorted rows alike.
std::vector<Candidate> collect_on_device(Launcher& launcher, const Positions& positions,
                                         const TileIndex& index, const Metric& metric, Candidate limit,
                                         std::size_t most);

/// Asynchronously draws static points to a canvas in device memory. `colors` may be null.
void draw_on_device(Launcher& launcher, const Positions& positions, const PackedColor* colors,
                    const TileIndex& index, AccumulateMode mode, DeviceAccumulators& accumulators,
                    const Drawing& drawing);

/// As PointSet::select. A lasso's arrays are in host memory.
RowSet select_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                        Region region);

/// Writes each slot's colour, and synchronises. The style's arrays are in host memory.
void style_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index, Style style,
                     PackedColor* colors);

/// Fetches positions by row, from points that may be sorted into tiles.
class Gatherer {
 public:
  explicit Gatherer(Launcher& launcher) : launcher_(launcher) {}

  /// For a few rows. The kernels read and write pinned host memory, which saves a copy in each direction.
  PointArray gather(const Positions& positions, const TileIndex& index, std::span<const Row> rows);
  PointArray gather(const Positions& positions, const TileIndex& index, RowRange rows);

 private:
  static constexpr std::size_t capacity = 1 << 14;

  Launcher& launcher_;
  PinnedArray<Row> rows_ = allocate_pinned<Row>(capacity);
  PinnedArray<Point> points_ = allocate_pinned<Point>(capacity);  ///< Point is the largest kind of position.
};

/// As SceneArray::move, for `count` interleaved points and a canvas in device memory.
Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, FlameState* states,
                         RowRange rows, const Pass& pass, DeviceAccumulators& accumulators);

/// Asynchronously writes each row's colour, if the scene has colours.
void color_on_device(Launcher& launcher, const Scene& scene, RowRange rows, const FlameState* states,
                     PackedColor* colors);

/// Writes the positions of these rows' primes. Each block takes a segment at a time, in shared memory.
void sieve_on_device(Launcher& launcher, PrimeIndex& index, glm::vec2* points, RowRange rows);

}  // namespace nearglow
