#include <algorithm>
#include <charconv>
#include <set>

#include "dataset/cells.h"
#include "dataset/coloring.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

using RowColors = std::vector<std::optional<PackedColor>>;

/// True if the rows give each category a single colour, and no two the same.
bool take_if_palette(Coloring& coloring, const std::vector<Row>& rows, const RowColors& colors) {
  std::array<std::optional<PackedColor>, Coloring::last_code> of_code;
  std::set<PackedColor> used;
  const std::vector<std::uint8_t> codes = coloring.codes_of(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint8_t code = codes[i];
    if (code >= Coloring::last_code) continue;
    const std::optional<PackedColor> color = colors[i];
    if (!color || (of_code.at(code) ? of_code.at(code) != color : !used.insert(*color).second)) return false;
    of_code.at(code) = color;
  }
  for (Category& category : coloring.categories) {
    if (category.code < Coloring::last_code) category.color = of_code.at(category.code);
  }
  return true;
}

bool may_name_colors(const std::string& name) {
  return std::ranges::any_of(std::array{"color", "colour", "hex"},
                             [&](const char* word) { return folded(name).find(word) != std::string::npos; });
}

}  // namespace

std::optional<PackedColor> parse_color(std::string_view text) {
  std::uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    return std::nullopt;
  return rgb_flag | channel_of(bits, 0) << 16 | channel_of(bits, 1) << 8 | channel_of(bits, 2);
}

void take_own_colors(Coloring& coloring, const Table& table, const OwnColors& own_colors) {
  if (coloring.column.categories &&
      std::ranges::any_of(*coloring.column.categories,
                          [](const DeclaredCategory& declared) { return declared.color.has_value(); }))
    return;
  std::vector<Row> rows = sample_rows(table);
  for (const Category& category : coloring.categories) {
    if (!std::ranges::binary_search(rows, category.first_row))
      rows.insert(std::ranges::lower_bound(rows, category.first_row), category.first_row);
  }

  RowColors colors(rows.size());
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (!may_name_colors(table.names()[column]) || table.info(column).is_on_request) continue;
    std::ranges::transform(cells_in(table, {&column, 1}, rows), colors.begin(),
                           [](const Cell& cell) { return parse_color(text_of(cell)); });
    if (take_if_palette(coloring, rows, colors)) return;
  }
  const std::vector<PackedColor> own = own_colors ? own_colors(rows) : std::vector<PackedColor>();
  if (!own.empty()) take_if_palette(coloring, rows, {own.begin(), own.end()});
}

}  // namespace nearglow
