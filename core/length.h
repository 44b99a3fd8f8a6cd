#pragma once

#include <cmath>

#include "core/positions.h"

namespace nearglow {

/// The largest square goes last, so that the sum is rounded alike for every order of the axes.
template <int Dimensions>
NEARGLOW_PORTABLE double sum_of_squares(Vec<double, Dimensions> step) {
  const double x = step.x * step.x;
  const double y = step.y * step.y;
  if constexpr (Dimensions == 2) {
    return x + y;
  } else {
    const double z = step.z * step.z;
    const double larger = x > y ? x : y;
    return ((x > y ? y : x) + (larger > z ? z : larger)) + (larger > z ? larger : z);
  }
}

/// The Euclidean length, by which every search orders its answers. It does not depend on the order of the
/// axes, never falls as a component grows, and neither overflows nor underflows on the way.
template <int Dimensions>
NEARGLOW_PORTABLE double length_of(Vec<double, Dimensions> step) {
  const double sum = sum_of_squares(step);
  if (sum >= 0x1p-800 && sum <= 0x1p800) return std::sqrt(sum);
  const bool is_large = sum > 1;
  return std::sqrt(sum_of_squares(step * (is_large ? 0x1p-600 : 0x1p600))) * (is_large ? 0x1p600 : 0x1p-600);
}

}  // namespace nearglow
