#pragma once

#include "cuda/tiles.cuh"

namespace nearglow {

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

/// Puts one colour for each slot back into the order of the rows.
void unsort_colors(Launcher& launcher, const TileIndex& index, PackedColor* colors);

}  // namespace nearglow
