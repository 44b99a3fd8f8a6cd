#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <limits>

#include "core/positions.h"

namespace nearglow {

/// Whether a row has a position: all of its coordinates are finite.
inline bool is_finite(const Point& point) {
  return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

/// An axis-aligned bounding box and its point count. Points with a non-finite coordinate are skipped.
struct Bounds {
  Point min{std::numeric_limits<double>::infinity()};
  Point max{-std::numeric_limits<double>::infinity()};
  Row points = 0;

  void add(const Point& point) {
    if (is_finite(point)) add(Bounds{point, point, 1});
  }

  void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
    points += other.points;
  }

  /// Both halve before adding or subtracting, to avoid overflow.
  Point centre() const { return min / 2.0 + max / 2.0; }
  Point half_size() const { return max / 2.0 - min / 2.0; }
};

}  // namespace nearglow
