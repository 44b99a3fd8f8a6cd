#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <limits>

#include "core/box.h"
#include "core/color.h"
#include "core/offset.h"

/// What a pick minimises. The point with the smallest key wins, and ties go to the lowest row.
namespace nearglow {

using Key = std::uint32_t;

/// The key of a point that must not win.
inline constexpr Key no_key = std::numeric_limits<Key>::max();

/// The best point so far. The smaller of two candidates is the better one.
struct Candidate {
  Key key = no_key;
  Row row = 0;

  constexpr explicit operator bool() const { return key != no_key; }
  auto operator<=>(const Candidate&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// Non-negative floats sort like their bit patterns. Infinity and NaN give no_key.
NEARGLOW_PORTABLE Key key_of(float squared) {
  const auto bits = std::bit_cast<Key>(squared);
  return bits < 0x7F800000 ? bits : no_key;
}

/// The high 32 bits keep 20 mantissa bits of the square, resolving distances to one part in two million.
NEARGLOW_PORTABLE Key key_of(double squared) {
  const auto high_half = static_cast<Key>(std::bit_cast<std::uint64_t>(squared) >> 32);
  return high_half < 0x7FF00000 ? high_half : no_key;
}

/// Ranks points by their Euclidean distance from a probe, computed in `RealT`.
template <class RealT>
struct Distance {
  using Real = RealT;

  /// Whether it can rank positions of this type without rounding them.
  template <class Number, int Dimensions>
  static constexpr bool supports = sizeof(Number) <= sizeof(Real);

  Offset<Real> offset;

  Distance() = default;
  explicit Distance(const Probe& probe) : offset(probe) {}

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Key operator()(Vec<Number, Dimensions> point) const {
    const Vec<Real, Dimensions> step = offset(point);
    Real squared = step.x * step.x + step.y * step.y;
    if constexpr (Dimensions == 3) squared += step.z * step.z;
    return key_of(squared);
  }

  /// Whether a styled point with this key may win.
  NEARGLOW_PORTABLE static bool admits(Key /*key*/, PackedColor color) { return is_pickable(color); }

  /// A lower bound on the key of any point in the box.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Key bound(const Box<Number, Dimensions>& box) const {
    const Vec<Real, Dimensions> to_min = offset(box.min);
    const Vec<Real, Dimensions> to_max = offset(box.max);
    Real squared = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Real gap = Interval<Real>::between(to_min[axis], to_max[axis]).gap();
      squared += gap * gap;
    }
    return box.points > 0 ? key_of(squared) : no_key;
  }

  /// An upper bound on the least key in the box: that of its farthest corner.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Key reach(const Box<Number, Dimensions>& box) const {
    Vec<Number, Dimensions> corner;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const bool is_min =
          std::abs(offset.along(axis, box.min[axis])) > std::abs(offset.along(axis, box.max[axis]));
      corner[axis] = is_min ? box.min[axis] : box.max[axis];
    }
    return box.points > 0 ? (*this)(corner) : no_key;
  }
};

/// The scalar reference argmin, which every engine must match.
template <class Points, class KeyOf>
Candidate plain_scan(const Points& points, const KeyOf& key_of_point) {
  Candidate best;
  for (Row row = 0; row < points.count; ++row) {
    const Key key = key_of_point(points[row]);
    if (key < best.key) best = {key, row};
  }
  return best;
}

}  // namespace nearglow
