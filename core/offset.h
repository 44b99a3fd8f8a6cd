#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/positions.h"

namespace nearglow {

/// A query position, and the per-axis scale of distances from it.
struct Probe {
  Point origin{0.0};
  Point scale{1.0};
  /// A low-order term of `origin`: at high zoom the cursor lies between two adjacent doubles.
  Point origin_low{0.0};
};

/// Rounds to float32. Unlike a cast, it is defined for values that are too large.
NEARGLOW_PORTABLE float to_float(double value) {
  constexpr double largest = std::numeric_limits<float>::max();
  return static_cast<float>(value > largest ? HUGE_VAL : value < -largest ? -HUGE_VAL : value);
}

/// The scaled vector from a probe to a point, computed in `Real`. The probe's position is split into high and
/// low parts, so the vector to a nearby point is accurate however far both are from zero.
template <class Real>
struct Offset {
  Vec<Real, 3> high{0};
  Vec<Real, 3> low{0};
  Vec<Real, 3> scale{1};

  Offset() = default;
  explicit Offset(const Probe& probe) {
    for (int axis = 0; axis < 3; ++axis) {
      high[axis] = round(probe.origin[axis] + probe.origin_low[axis]);
      low[axis] = round(probe.origin[axis] - high[axis] + probe.origin_low[axis]);
      scale[axis] = round(probe.scale[axis]);
    }
  }

  bool operator==(const Offset&) const = default;

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Vec<Real, Dimensions> operator()(Vec<Number, Dimensions> point) const {
    static_assert(sizeof(Number) <= sizeof(Real), "narrowing a position could change which point is nearest");
    Vec<Real, Dimensions> step;
    for (int axis = 0; axis < Dimensions; ++axis) {
      step[axis] = along(axis, point[axis]);
    }
    return step;
  }

  NEARGLOW_PORTABLE Real along(int axis, Real coordinate) const {
    return (coordinate - high[axis] - low[axis]) * scale[axis];
  }

 private:
  static Real round(double value) {
    return std::is_same_v<Real, float> ? to_float(value) : static_cast<Real>(value);
  }
};

}  // namespace nearglow
