#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/extent.h"
#include "core/progress_range.h"
#include "dataset/table.h"

namespace nearglow {

enum class ColorScale { linear, logarithmic, categories };
inline constexpr std::array color_scale_names{"linear", "log", "categories"};

/// Whatever is left empty is chosen from the column's values.
struct ColorRequest {
  std::string column;
  std::optional<ColorScale> scale;
  std::optional<Range> range;
};

struct Category {
  std::string value;  ///< As the file has it.
  std::string label;  ///< The value, and perhaps its meaning.
  Row count = 0;
  std::uint8_t code = 0;
};

/// A column, reduced to one byte a row.
struct Coloring {
  /// Numbers have the codes up to `last_code`. So have categories, where the last is for all that did not
  /// fit.
  static constexpr std::uint8_t last_code = 254;
  static constexpr std::uint8_t missing_code = 255;

  ColorRequest request;  ///< With the column's name as the table spells it.
  ColorScale scale = ColorScale::linear;
  Buffer<std::uint8_t> codes;

  /// In the legend's order, and none that is empty. For numbers there is at most the missing values' one.
  std::vector<Category> categories;

  Range range{0, 1};  ///< The numbers at the ends of the colour map.
  Row below = 0;      ///< How many lie beyond them, and have their colours.
  Row above = 0;

  /// Where a number lies, from 0 at the range's low end to 1 at its high one.
  double share_of(double number) const;
};

/// Throws an Error if there is no such column, or its values do not suit the scale.
Coloring color_by(const Table& table, const ColorRequest& request, const ProgressRange& progress);

/// Writes each row's code, and returns what the codes stand for. Numbers are listed in their order, and equal
/// ones are one category however they are spelled. Text is listed from the commonest down.
std::vector<Category> code_categories(const Table& table, std::size_t column, bool as_numbers,
                                      std::span<std::uint8_t> codes, const ProgressRange& progress);

}  // namespace nearglow
