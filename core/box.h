#pragma once

#include <cstdint>
#include <limits>

#include "core/positions.h"

namespace nearglow {

/// Like Bounds, but in the points' storage type: a BVH node. Non-finite points are skipped.
template <class Number, int Dimensions>
struct Box {
  using Value = Vec<Number, Dimensions>;

  Value min{std::numeric_limits<Number>::infinity()};
  Value max{-std::numeric_limits<Number>::infinity()};
  std::uint32_t points = 0;

  NEARGLOW_PORTABLE void add(const Box& other) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      min[axis] = other.min[axis] < min[axis] ? other.min[axis] : min[axis];
      max[axis] = other.max[axis] > max[axis] ? other.max[axis] : max[axis];
    }
    points += other.points;
  }

  NEARGLOW_PORTABLE void add(Value point) {
    if (has_position(point)) add(Box{point, point, 1});
  }

  NEARGLOW_PORTABLE static bool has_position(Value point) {
    bool finite = true;
    for (int axis = 0; axis < Dimensions; ++axis) {
      finite = finite && std::abs(point[axis]) <= std::numeric_limits<Number>::max();
    }
    return finite;
  }
};

/// Interval arithmetic, for bounding a per-point function over a box.
///
/// Rounding is monotonic, so applying a point's exact sequence of operations to the endpoints bounds its
/// rounded result, with no epsilon.
template <class Real>
struct Interval {
  Real low;
  Real high;

  NEARGLOW_PORTABLE static Interval between(Real a, Real b) { return {a < b ? a : b, a > b ? a : b}; }

  NEARGLOW_PORTABLE Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
  NEARGLOW_PORTABLE Interval operator+(Real term) const { return {low + term, high + term}; }
  NEARGLOW_PORTABLE Interval operator*(Real factor) const { return between(low * factor, high * factor); }

  /// `factor` must be positive.
  NEARGLOW_PORTABLE Interval operator*(Interval factor) const {
    return {low * (low < 0 ? factor.high : factor.low), high * (high < 0 ? factor.low : factor.high)};
  }

  /// The distance from 0 to the interval.
  NEARGLOW_PORTABLE Real gap() const {
    const Real side = low > -high ? low : -high;
    return side > 0 ? side : 0;
  }
};

}  // namespace nearglow
