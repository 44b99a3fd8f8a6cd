#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/extent.h"
#include "core/progress_range.h"
#include "core/shards.h"
#include "core/style.h"
#include "dataset/cells.h"

namespace nearglow {

enum class ColorScale { linear, logarithmic, categories };
inline constexpr std::array color_scale_names{"linear", "log", "categories"};

/// Unset fields are chosen from the column's values.
struct ColorRequest {
  std::string column;
  std::optional<ColorScale> scale;
  std::optional<Range> range;
  bool range_is_in_seconds = false;  ///< It was given as two times, and not in the column's own numbers.

  /// Takes two rising numbers or ISO times, with a comma between them. False if it is anything else.
  bool read_range(std::string_view text);

  bool operator==(const ColorRequest&) const = default;
};

struct Category {
  std::string value;  ///< As the file has it.
  std::string label;  ///< The value, and perhaps its meaning.
  Row count = 0;
  std::uint8_t code = 0;
  Row first_row = 0;

  /// The file's own colour for it, or a LAS class's conventional one. With none, it has the palette's at
  /// `palette_index`.
  std::optional<PackedColor> color;
  std::uint8_t palette_index = 0;
};

/// How many rows have each code.
using CodeCounts = std::array<Row, 256>;

/// A column, reduced to one byte a row.
struct Coloring {
  /// Numbers and categories use the codes 0 to `last_code`. For categories, `last_code` means "other": all
  /// the values that got no code of their own.
  static constexpr std::uint8_t last_code = ValueCodes::last_code;
  static constexpr std::uint8_t missing_code = Style::missing_code;

  ColorRequest request;  ///< With the column's name as the table spells it.
  ColorScale scale = ColorScale::linear;
  Buffer<std::uint8_t> codes;
  Sharded<const Coloring> shards;  ///< In place of `codes`, for a sharded table. They have only their codes.
  ValueCodes value_codes;  ///< In place of `codes`, for a caller's live values. No rows are counted then.

  /// In legend order. Only a frame has empty ones. A numeric scale has at most one, for missing values.
  std::vector<Category> categories;

  /// Whether other frames of a trajectory may have decided the categories' colours.
  bool has_held_colors = false;

  CodeCounts totals{};  ///< Of all rows.

  ColumnInfo column;
  /// Subtracted from 64-bit integers that are so close together that doubles would merge them. Otherwise 0.
  double origin = 0;
  Range range{0, 1};  ///< The numbers at the ends of the colour map, less the origin.
  Row below = 0;      ///< Rows outside the range, which are clamped to the end colours.
  Row above = 0;

  /// A number's normalised position: 0 at the range's low end and 1 at its high end.
  double share_of(double number) const;

  bool has_codes() const { return !codes.empty() || shards; }
  std::vector<std::uint8_t> codes_of(std::span<const Row> rows) const;

  /// The counts of some rows, or of all if that is null.
  CodeCounts counts(const RowSet* rows) const;

  /// The rows whose code is one of these.
  RowSet rows_with(const std::bitset<256>& wanted) const;

  /// About `most` ascending rows of each code, by their hashes. `among` is null for all rows, and has the
  /// `code_counts`.
  std::array<std::vector<Row>, 256> sample(std::size_t most, const RowSet* among,
                                           const CodeCounts& code_counts) const;
};

/// Gives the points' own colours in some rows, or none if they have none.
using OwnColors = std::function<std::vector<PackedColor>(std::span<const Row>)>;

/// Throws an Error if there is no such column, or its values do not suit the scale.
Coloring color_by(const Table& table, const ColorRequest& request, const ProgressRange& whole,
                  const OwnColors& own_colors = nullptr);

/// Adds the count of each code to `counts`.
void count_codes(std::span<const std::uint8_t> codes, CodeCounts& counts);

inline void add_counts(CodeCounts& counts, const CodeCounts& more) {
  std::ranges::transform(counts, more, counts.begin(), std::plus());
}

/// Writes each row's code on the colouring's scale and range, and counts them.
void code_numbers(const Table& table, std::size_t column, Coloring& coloring, const ProgressRange& progress);

/// Whether a column's categories are told apart as numbers, or else as text.
bool has_numeric_categories(const ColumnSample& sample, const ColumnInfo& info);

/// "other" and "missing".
inline std::array<Category, 2> remaining_categories() {
  return {{{"(other)", "other", 0, Coloring::last_code}, {"", "missing", 0, Coloring::missing_code}}};
}

/// Dictionary encoding: writes each row's code and returns the categories. Numbers are sorted by value, and
/// equal ones share a category however they are written. Text is sorted by its bytes.
std::vector<Category> code_categories(const Table& table, std::size_t column, bool as_numbers,
                                      Coloring& coloring, const ProgressRange& progress);

/// Gives the categories the file's own colours, if each has one of its own: in a column of "#RRGGBB" with a
/// name such as "color", or else in `own_colors`.
void take_own_colors(Coloring& coloring, const Table& table, const OwnColors& own_colors);

/// Reads "#RRGGBB".
std::optional<PackedColor> parse_color(std::string_view text);

}  // namespace nearglow
