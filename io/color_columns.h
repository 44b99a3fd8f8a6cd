#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/positions.h"
#include "io/column_ranges.h"

namespace nearglow {

/// Candidate colour columns. Their values decide whether they are used.
struct ColorColumns {
  enum class Clue {
    words,      ///< "red", "green" and "blue", or "color[0]" and on.
    letters,    ///< "r", "g" and "b", which could also be photometric bands.
    packed,     ///< One column, "rgb" or "rgba", with the bits 0xAARRGGBB.
    harmonics,  ///< "f_dc_0" and on: the constant term of a Gaussian splat's spherical harmonics.
    place,      ///< Unnamed, but where XYZ and PTS files put their colours.
  };

  std::vector<std::size_t> columns;
  Clue clue;
};

/// All candidates, the likeliest first. Clue::place applies only if `axes` are among the first three columns.
std::vector<ColorColumns> color_columns(const std::vector<std::string>& names,
                                        std::span<const std::size_t> axes);

/// How channel values encode colours.
enum class ColorCoding { none, black, unit, eight_bit, sixteen_bit, harmonics };

/// Statistics of the red, green and blue channels of some rows. Missing values are ignored.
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

/// Infers the encoding from a survey of `rows` rows. A weaker clue needs values that look more like colours.
ColorCoding coding_of(const ColorSurvey& survey, ColorColumns::Clue clue, Row rows);

/// The bits of a packed colour, which is an integer or else a float with those bits.
std::optional<std::uint32_t> packed_bits(double number);

}  // namespace nearglow
