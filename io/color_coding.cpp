#include "io/color_coding.h"

#include <algorithm>

namespace nearglow {
namespace {

using Clue = ColorColumns::Clue;

/// Unlike colours, an intensity, a return number and a class differ widely in range, and an alpha never
/// varies.
bool looks_like_a_picture(const ColumnRanges<3>& ranges, double highest, Row rows) {
  constexpr Row telling_rows = 8;
  int lit_channels = 0;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (ranges.high[channel] == 0) continue;
    const bool is_constant = rows >= telling_rows && ranges.low[channel] == ranges.high[channel];
    if (ranges.high[channel] < highest / 8 || is_constant) return false;
    ++lit_channels;
  }
  return lit_channels >= 2;
}

}  // namespace

ColorCoding coding_of(const ColorSurvey& survey, Clue clue, Row rows) {
  const double lowest = *std::min_element(survey.ranges.low.begin(), survey.ranges.low.end());
  const double highest = *std::max_element(survey.ranges.high.begin(), survey.ranges.high.end());
  if (clue == Clue::harmonics) return ColorCoding::harmonics;
  if (highest <= 0) return ColorCoding::black;
  if (clue == Clue::packed) return ColorCoding::eight_bit;
  if (clue == Clue::place && !looks_like_a_picture(survey.ranges, highest, rows)) return ColorCoding::none;

  // Computed colours overshoot a little, which is forgiven where the names leave no doubt.
  const bool is_sure = clue == Clue::words;
  const double slack = is_sure ? 0.5 : 0;
  if (lowest < -slack || highest > 65535) return ColorCoding::none;
  if (highest <= 1 + slack)
    return clue == Clue::place && !survey.has_fractions ? ColorCoding::none : ColorCoding::unit;
  constexpr double faintest_magnitude = 32;
  if (!is_sure && (survey.has_fractions || highest < faintest_magnitude)) return ColorCoding::none;
  return highest < 256 ? ColorCoding::eight_bit : ColorCoding::sixteen_bit;
}

}  // namespace nearglow
