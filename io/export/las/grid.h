#pragma once

#include <cmath>
#include <cstdint>

#include "io/binary_table.h"

namespace nearglow {

/// What decides the scale and the offset of one axis.
struct AxisSurvey {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  int decimals = 0;  ///< The fewest that give every number exactly, or more than any scale has.

  /// `number` must be finite.
  void add(double number);
  void add(const AxisSurvey& other);
};

/// The scale and the offset with which LAS stores an axis in 32 bits. The scale is the largest power of ten
/// that loses nothing, or else the smallest that spans the numbers. The offset is as round as it can be.
Scaling las_grid_for(const AxisSurvey& survey);

/// The nearest step of that grid to one of the surveyed numbers.
inline std::int32_t step_of(double number, const Scaling& grid) {
  return static_cast<std::int32_t>(std::llrint((number - grid.offset) / grid.scale));
}

}  // namespace nearglow
