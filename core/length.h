#pragma once

#include <cmath>

#include "core/positions.h"

namespace nearglow {

/// A rounded result, and about what the rounding lost.
struct Compensated {
  double value;
  double error;

  NEARGLOW_PORTABLE static Compensated square_of(double x) { return {x * x, std::fma(x, x, -(x * x))}; }

  /// Knuth's TwoSum.
  NEARGLOW_PORTABLE Compensated operator+(Compensated other) const {
    const double sum = value + other.value;
    const double from_other = sum - value;
    return {sum, ((value - (sum - from_other)) + (other.value - from_other)) + (error + other.error)};
  }
};

/// It is rounded only once, so that steps of exactly equal length tie, in any direction.
template <int Dimensions>
NEARGLOW_PORTABLE double sum_of_squares(Vec<double, Dimensions> step) {
  Compensated sum = Compensated::square_of(step.x) + Compensated::square_of(step.y);
  if constexpr (Dimensions == 3) sum = sum + Compensated::square_of(step.z);
  return sum.value < HUGE_VAL ? sum.value + sum.error : sum.value;
}

/// Whether the root of a sum of squares is the length, since nothing that matters has overflowed or
/// underflowed.
NEARGLOW_PORTABLE bool is_in_range(double sum) {
  return sum >= 0x1p-800 && sum <= 0x1p800;
}

/// The Euclidean length, by which every search orders its answers. It neither overflows nor underflows on the
/// way.
template <int Dimensions>
NEARGLOW_PORTABLE double length_of(Vec<double, Dimensions> step) {
  const double sum = sum_of_squares(step);
  if (is_in_range(sum)) return std::sqrt(sum);
  const bool is_large = sum > 1;
  return std::sqrt(sum_of_squares(step * (is_large ? 0x1p-600 : 0x1p600))) * (is_large ? 0x1p600 : 0x1p-600);
}

}  // namespace nearglow
