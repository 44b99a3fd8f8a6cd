#pragma once

#include "core/positions.h"
#include "io/color_columns.h"
#include "io/column_ranges.h"

namespace nearglow {

/// How numbers stand for colours.
enum class ColorCoding { none, black, unit, eight_bit, sixteen_bit, harmonics };

/// What the red, green and blue of some rows show. Missing numbers are left out.
struct ColorSurvey {
  ColumnRanges<3> ranges;
  bool has_fractions = false;

  void add(const ColorSurvey& other) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      ranges.add(channel, other.ranges.low[channel], other.ranges.high[channel]);
    }
    has_fractions = has_fractions || other.has_fractions;
  }
};

/// The weaker the clue, the more the survey of `rows` rows must look like colours.
ColorCoding coding_of(const ColorSurvey& survey, ColorColumns::Clue clue, Row rows);

}  // namespace nearglow
