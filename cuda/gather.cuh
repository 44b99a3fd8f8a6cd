#pragma once

#include "cuda/tiles.cuh"

namespace nearglow {

/// Fetches the positions of a few rows, through pinned memory and so with no copy in either direction.
class Gatherer {
 public:
  explicit Gatherer(Launcher& launcher) : launcher_(launcher) {}

  std::vector<Point> gather(const Positions& positions, const TileIndex& index, std::span<const Row> rows);

 private:
  static constexpr std::size_t capacity = 1 << 14;

  Launcher& launcher_;
  PinnedArray<Row> rows_ = allocate_pinned<Row>(capacity);
  PinnedArray<Point> points_ = allocate_pinned<Point>(capacity);
};

}  // namespace nearglow
