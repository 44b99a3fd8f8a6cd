#include "io/color_columns.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>
#include <unordered_map>

#include "dataset/column_names.h"

namespace nearglow {
namespace {

using Clue = ColorColumns::Clue;

/// Three names that differ only in their suffixes.
struct Naming {
  std::string_view stem;
  std::array<std::string_view, 3> ends;
  Clue clue = Clue::words;
};

constexpr std::array<std::string_view, 3> channel_words{"red", "green", "blue"};
constexpr std::array<std::string_view, 3> letters{"r", "g", "b"};
constexpr std::array<std::string_view, 3> channel_digits{"0", "1", "2"};

constexpr auto namings = std::to_array<Naming>({
    {"", channel_words},
    {"", letters, Clue::letters},
    {"", {"rf", "gf", "bf"}},  // CloudCompare's names for colours from 0 to 1.
    {"diffuse", channel_words},
    {"scalar", channel_words},
    {"color", channel_words},
    {"color", letters},
    {"color", channel_digits},
    {"colors", channel_digits},
    {"rgb", letters},
    {"rgb", channel_digits},
    {"rgba", channel_digits},
    {"fdc", channel_digits, Clue::harmonics},
});

/// "Colour_R" and "color.r" both give "colorr".
std::string bare(std::string_view name) {
  std::string kept = folded(name);
  std::erase_if(kept, [](char c) { return std::string_view(" _-.[]").find(c) != std::string_view::npos; });
  if (kept.starts_with("colour")) kept.erase(4, 1);
  return kept;
}

std::vector<ColorColumns> by_names(const std::vector<std::string>& names) {
  std::unordered_map<std::string, std::size_t> column_of;
  for (std::size_t column = 0; column < names.size(); ++column) {
    column_of.emplace(bare(names[column]), column);
  }
  std::vector<ColorColumns> found;
  for (const Naming& naming : namings) {
    ColorColumns set{.clue = naming.clue};
    for (const std::string_view end : naming.ends) {
      const auto column = column_of.find(std::string(naming.stem).append(end));
      if (column != column_of.end()) set.columns.push_back(column->second);
    }
    if (set.columns.size() == naming.ends.size()) found.push_back(set);
  }
  for (const char* name : {"rgb", "rgba"}) {
    if (column_of.contains(name)) found.push_back({{column_of.at(name)}, Clue::packed});
  }
  return found;
}

/// After x, y and z come the colours, perhaps with an intensity or normals before them or anything after.
std::vector<std::size_t> likely_starts(std::size_t columns) {
  if (columns == 6) return {3};
  if (columns == 7) return {4, 3};
  if (columns == 9) return {3, 6};
  if (columns == 10) return {4, 3, 6, 7};
  return {};
}

/// Tells RGB from other triples: intensity, return number and class differ widely in range, and alpha is
/// constant.
bool looks_like_rgb(const ColumnRanges<3>& ranges, double highest, Row rows) {
  constexpr Row enough_rows = 8;
  int lit_channels = 0;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (ranges.high[channel] == 0) continue;
    const bool is_constant = rows >= enough_rows && ranges.low[channel] == ranges.high[channel];
    if (ranges.high[channel] < highest / 8 || is_constant) return false;
    ++lit_channels;
  }
  return lit_channels >= 2;
}

}  // namespace

std::vector<ColorColumns> color_columns(const std::vector<std::string>& names,
                                        std::span<const std::size_t> axes) {
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!is_nameless(names[column], column)) return by_names(names);
  }
  std::vector<ColorColumns> found;
  if (*std::max_element(axes.begin(), axes.end()) > 2) return found;
  for (const std::size_t start : likely_starts(names.size())) {
    found.push_back({{start, start + 1, start + 2}, Clue::place});
  }
  return found;
}

ColorCoding coding_of(const ColorSurvey& survey, Clue clue, Row rows) {
  const double lowest = *std::min_element(survey.ranges.low.begin(), survey.ranges.low.end());
  const double highest = *std::max_element(survey.ranges.high.begin(), survey.ranges.high.end());
  if (clue == Clue::harmonics) return ColorCoding::harmonics;
  if (highest <= 0) return ColorCoding::black;
  if (clue == Clue::packed) return ColorCoding::eight_bit;
  if (clue == Clue::place && !looks_like_rgb(survey.ranges, highest, rows)) return ColorCoding::none;

  // Computed colours may be slightly out of range, which is tolerated if the names are unambiguous.
  const bool is_sure = clue == Clue::words;
  const double slack = is_sure ? 0.5 : 0;
  if (lowest < -slack || highest > 65535) return ColorCoding::none;
  if (highest <= 1 + slack)
    return clue == Clue::place && !survey.has_fractions ? ColorCoding::none : ColorCoding::unit;
  constexpr double faintest_magnitude = 32;
  if (!is_sure && (survey.has_fractions || highest < faintest_magnitude)) return ColorCoding::none;
  return highest < 256 ? ColorCoding::eight_bit : ColorCoding::sixteen_bit;
}

std::optional<std::uint32_t> packed_bits(double number) {
  if (number >= -0x1p31 && number < 0x1p32 && number == std::floor(number)) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  }
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) return std::nullopt;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  const std::uint32_t alpha = bits >> 24;
  return alpha == 0 || alpha == 0xFF ? std::optional(bits) : std::nullopt;
}

}  // namespace nearglow
