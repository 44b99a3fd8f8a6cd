#pragma once

#include "packed/packer.h"

namespace nearglow {

/// Packs positions in batches, the last first. The sample is every 97th of them.
inline std::shared_ptr<PackedSet> packed(const Positions& positions, std::span<const PackedColor> colors,
                                         const PackingLimits& limits, const Lattices& lattices = {},
                                         const std::string& key = "") {
  std::vector<double> coordinates;
  std::vector<Point> sample;
  for (Row row = 0; row < positions.count; ++row) {
    const Point point = point_at(positions, row);
    coordinates.insert(coordinates.end(), &point.x, &point.x + positions.dimensions);
    if (row % 97 == 0 && is_finite(point)) sample.push_back(point);
  }
  Packer packer({positions.count, positions.dimensions, sample, lattices, key, limits});
  constexpr Row batch = 1500;
  for (Row number = divide_up(positions.count, batch); number-- > 0;) {
    const Row first = number * batch;
    const Row rows = std::min(batch, positions.count - first);
    packer.add(first,
               std::span(coordinates).subspan(first * positions.dimensions, rows * positions.dimensions),
               colors.empty() ? colors : colors.subspan(first, rows));
  }
  Progress unwatched;
  return packer.finish(!colors.empty(), "", ProgressRange(unwatched));
}

}  // namespace nearglow
