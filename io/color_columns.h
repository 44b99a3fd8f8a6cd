#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/positions.h"
#include "io/column_ranges.h"

namespace nearglow {

/// Columns that may hold each point's colour. Their values have the last word.
struct ColorColumns {
  enum class Clue {
    words,      ///< "red", "green" and "blue", or "color[0]" and on.
    letters,    ///< "r", "g" and "b", which may as well be bands of a telescope.
    packed,     ///< One column, "rgb" or "rgba", with the bits 0xAARRGGBB.
    harmonics,  ///< "f_dc_0" and on: the constant term of a Gaussian splat's spherical harmonics.
    place,      ///< No names, but the place where XYZ and PTS files have colours.
  };

  std::vector<std::size_t> columns;
  Clue clue;
};

/// Every such set of columns, the likeliest first. Places count only if `axes` are among the first three.
std::vector<ColorColumns> color_columns(const std::vector<std::string>& names,
                                        std::span<const std::size_t> axes);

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
