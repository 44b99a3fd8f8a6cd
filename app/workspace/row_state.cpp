#include "app/workspace/row_state.h"

#include <set>

namespace nearglow {
namespace {

RowSet rows_not_hidden(const Coloring& coloring, const std::bitset<256>& hidden) {
  std::array<std::uint64_t, 256> shows{};
  for (std::size_t code = 0; code < shows.size(); ++code) {
    shows.at(code) = hidden[code] ? 0 : 1;
  }
  RowSet shown(coloring.codes.size());
  Progress unwatched;
  in_parallel(shown.words().size(), 4 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (Row word = first; word < last; ++word) {
      std::uint64_t bits = 0;
      for (Row row = std::min(64 * word + 64, shown.rows()); row-- > 64 * word;) {
        bits = bits << 1 | shows[coloring.codes[row]];
      }
      shown.words()[word] = bits;
    }
  });
  return shown;
}

/// Null stands for all rows.
CountedRows in_both(const SharedRows& one, const SharedRows& other) {
  SharedRows both = one ? one : other;
  if (one && other) {
    auto common = std::make_shared<RowSet>(*one);
    common->intersect(*other);
    both = std::move(common);
  }
  return {both, both ? both->count() : 0};
}

std::span<const std::uint64_t> words_of(const SharedRows& rows) {
  return rows ? rows->words() : std::span<const std::uint64_t>();
}

}  // namespace

void RowState::derive(const RowState& before, const Cloud& cloud) {
  if (coloring && (coloring != before.coloring || color_map != before.color_map)) {
    palette = palette_of(*coloring, color_map);
  }
  if (passed != before.passed || hidden != before.hidden) {
    kept = in_both(passed,
                   hidden.any() ? std::make_shared<RowSet>(rows_not_hidden(*coloring, hidden)) : nullptr);
  }
  if (selection.rows() != before.selection.rows() || kept.rows != before.kept.rows) {
    selected = selection.rows() ? in_both(selection.rows(), kept.rows) : CountedRows{};
    if (selected.count == 0) selected = {};
  }
  if (search.match && kept.rows && !kept.rows->contains(*search.match)) search.match.reset();
  if (search.found && kept.rows != before.kept.rows) count_matches(cloud);
}

RowSet RowState::pickable(const Cloud& cloud) const {
  RowSet rows = cloud.placed_rows();
  if (kept.rows) rows.intersect(*kept.rows);
  return rows;
}

RowSet RowState::count_matches(const Cloud& cloud) {
  RowSet matches = pickable(cloud);
  matches.intersect(*search.found);
  search.count = matches.count();
  search.number = search.match ? std::min(search.number, search.count) : 0;
  return matches;
}

bool RowState::styles_like(const RowState& other) const {
  return coloring == other.coloring && (!coloring || palette == other.palette) &&
         kept.rows == other.kept.rows && (!kept.rows || dims == other.dims) &&
         selected.rows == other.selected.rows;
}

void RowState::toggle_pin(Row row) {
  if (std::erase(pins, row) > 0) return;
  if (pins.size() == most_pins) pins.erase(pins.begin());
  pins.push_back(row);
}

void RowState::isolate(std::uint8_t code) {
  std::bitset<256> others;
  for (const Category& category : coloring->categories) {
    others[category.code] = category.code != code;
  }
  hidden = (hidden & others) == others ? std::bitset<256>() : others;
}

void RowState::apply_style(const Cloud& cloud, const HeightColors& height_colors) const {
  const Palette colors = coloring ? palette : palette_of("glacier");
  cloud.points().set_style({.palette = colors,
                            .codes = coloring ? coloring->codes.span() : std::span<const std::uint8_t>(),
                            .colors = coloring ? std::span<const PackedColor>() : cloud.info().colors,
                            .height_colors = height_colors,
                            .kept = words_of(kept.rows),
                            .selected = words_of(selected.rows),
                            .dims = dims});
}

std::vector<std::size_t> RowState::shown_columns(const SourceInfo& source) const {
  if (!labels.empty()) return labels;
  constexpr std::size_t most = 16;
  const std::vector<std::string>& names = source.columns;
  std::set<std::size_t> columns(source.records.axes.begin(), source.records.axes.end());
  if (coloring) columns.insert(std::ranges::find(names, coloring->request.column) - names.begin());
  for (std::size_t column = 0; column < names.size() && columns.size() < most; ++column) {
    columns.insert(column);
  }
  return {columns.begin(), columns.end()};
}

}  // namespace nearglow
