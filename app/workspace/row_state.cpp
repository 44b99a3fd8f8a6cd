#include "app/workspace/row_state.h"

#include <set>

#include "dataset/cells.h"
#include "dataset/sharded_table.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

Overlap overlap_for(const RowState& rows, const SourceInfo& source) {
  if (!rows.coloring)
    return rows.overlap == Overlap::top && source.has_colors() ? Overlap::top : Overlap::mean;
  const Overlap wanted =
      rows.overlap.value_or(rows.coloring->scale == ColorScale::categories ? Overlap::top : Overlap::mean);
  // Points that add up cannot be told apart by their codes.
  return wanted == Overlap::mean && rows.highlighted ? Overlap::top : wanted;
}

/// Annotations take the palette in the order in which they were given, so that a new one recolours no other.
ChosenColors with_annotation_colors(const RowState& rows, const Cloud& cloud) {
  ChosenColors colors;
  if (const SharedAnnotations& annotations = cloud.annotations()) {
    for (const Annotation& annotation : annotations->list()) {
      colors.push_back({annotation.name, category_color(colors.size()), cloud.annotation_column()});
    }
  }
  colors.insert(colors.end(), rows.chosen_colors.begin(), rows.chosen_colors.end());
  return colors;
}

/// The search's rows that can be picked, which it also counts.
SharedRows count_matches(RowState& rows, const Cloud& cloud) {
  TextSearch& search = rows.search;
  if (!search.found) return nullptr;
  const auto matches = std::make_shared<RowSet>(rows.pickable(cloud));
  matches->intersect(*search.found);
  if (rows.shows_selection_only) matches->intersect(*rows.selected.rows);
  if (search.match && !matches->contains(*search.match)) search.match.reset();
  search.count = matches->count();
  search.number = search.match ? std::min(search.number, search.count) : 0;
  return search.count > 0 ? matches : nullptr;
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

}  // namespace

void RowState::derive(const RowState& before, const Cloud& cloud) {
  const bool is_recolored = coloring != before.coloring;
  if (coloring && (is_recolored || color_map != before.color_map || chosen_colors != before.chosen_colors))
    palette = palette_of(*coloring, color_map, with_annotation_colors(*this, cloud));
  overlap_in_use = overlap_for(*this, cloud.info());

  if (section != before.section)
    in_section = section ? std::make_shared<RowSet>(cloud.points().select(*section)) : nullptr;
  if (passed != before.passed || in_section != before.in_section) filtered = in_both(passed, in_section);
  if (filtered.rows != before.filtered.rows || hidden != before.hidden || (is_recolored && hidden.any())) {
    kept = hidden.any() ? in_both(filtered.rows, std::make_shared<RowSet>(coloring->rows_with(~hidden)))
                        : filtered;
  }
  if (selection.rows() != before.selection.rows() || kept.rows != before.kept.rows)
    selected = selection.rows() ? in_both(selection.rows(), kept.rows) : CountedRows{};
  // Selected particles that are shown alone stay so through frames that have none of them.
  const bool awaits_selected =
      shows_selection_only && cloud.info().motion == Motion::frames && !selection.is_empty();
  if (selected.count == 0 && !awaits_selected) selected = {};
  if (awaits_selected && !selected.rows) {
    const auto none = std::make_shared<RowSet>(all_rows_of(*cloud.info().records.table));  // Sharded alike.
    none->subtract(*none);
    selected.rows = none;
  }
  if (!selected.rows) shows_selection_only = false;

  if (search.found != before.search.found || on_show().rows != before.on_show().rows)
    matched = count_matches(*this, cloud);
  const bool counts_others = selected.rows != before.selected.rows || filtered.rows != before.filtered.rows;
  if (coloring && (is_recolored || counts_others))
    counts = coloring->counts((selected.rows ? selected : filtered).rows.get());
}

void RowState::derive_anew(const Cloud& cloud) {
  in_section = matched = nullptr;
  filtered = kept = selected = {};
  derive({}, cloud);
}

RowSet RowState::pickable(const Cloud& cloud) const {
  RowSet rows = cloud.placed_rows();
  if (kept.rows) rows.intersect(*kept.rows);
  return rows;
}

std::vector<Layer> RowState::layers(const SourceInfo& source) const {
  constexpr float faded = 0.82F;
  std::vector<Layer> all;
  const auto add = [&](Row count) {
    for (Layer& lower : all) {
      lower.fading = std::max(lower.fading, faded);
    }
    all.push_back({0, count});
  };
  if (dims && kept.rows && !shows_selection_only) all.push_back({1, source.rows - kept.count});
  add(on_show().rows ? on_show().count : source.rows);
  if (selected.rows && !shows_selection_only) add(selected.count);
  if (matched) add(search.count);
  if (highlighted) add(counts.at(*highlighted));
  return all;
}

bool RowState::colors_like(const RowState& other) const {
  // Only colours that are averaged go through the palette before they are stored.
  return coloring == other.coloring && overlap_in_use == other.overlap_in_use &&
         (!coloring || overlap_in_use != Overlap::mean || palette == other.palette);
}

bool RowState::styles_like(const RowState& other) const {
  return colors_like(other) && kept.rows == other.kept.rows && (!kept.rows || dims == other.dims) &&
         selected.rows == other.selected.rows && shows_selection_only == other.shows_selection_only &&
         matched == other.matched;
}

void RowState::toggle_pin(Row row) {
  if (std::erase(pins, row) > 0) return;
  if (pin_count() == most_pins)
    absent_pins.empty() ? void(pins.erase(pins.begin())) : void(absent_pins.erase(absent_pins.begin()));
  pins.push_back(row);
}

void RowState::unpin_all() {
  pins.clear();
  absent_pins.clear();
}

void RowState::isolate(std::uint8_t code) {
  std::bitset<256> others;
  for (const Category& category : coloring->categories) {
    others[category.code] = category.code != code;
  }
  hidden = (hidden & others) == others ? std::bitset<256>() : others;
}

void RowState::apply_style(const Cloud& cloud, const HeightColors& height_colors,
                           const RowState* before) const {
  cloud.set_style({{palette, height_colors, overlap_in_use, before != nullptr && colors_like(*before),
                    dims && !shows_selection_only},
                   coloring,
                   on_show().rows,
                   shows_selection_only ? nullptr : selected.rows,
                   matched});
}

std::vector<std::size_t> RowState::shown_columns(const Cloud& cloud, std::optional<Row> row) const {
  if (!labels.empty()) return labels;
  const SourceInfo& source = cloud.info();
  const std::vector<std::string>& names = source.columns;
  std::set<std::size_t> columns(source.records.axes.begin(), source.records.axes.end());
  if (coloring) columns.insert(std::ranges::find(names, coloring->request.column) - names.begin());
  columns.erase(names.size());  // A frame may lack that column.
  if (cloud.annotations()) columns.insert(names.size() - 1);

  std::set<std::size_t> other_axes;
  if (const auto* file = cloud.as<FileSource>()) {
    for (const DatasetChoice& choice : file->dataset.choices) {
      other_axes.insert(choice.axes.begin(), choice.axes.end());
    }
  }
  constexpr std::size_t most_examined = 256;
  std::vector<std::size_t> first_columns;
  for (std::size_t column = 0; column < std::min(names.size(), most_examined); ++column) {
    if (!source.column_info(column).is_on_request && !other_axes.contains(column))
      first_columns.push_back(column);
  }
  const bool is_at_hand =
      row && (cloud.record_cache() == nullptr || cloud.record_cache()->find(*row) != nullptr);
  const std::vector<Cell> cells =
      is_at_hand && source.records.table ? cloud.cells(*row, Point(0.0), first_columns) : std::vector<Cell>();
  for (std::size_t i = 0; i < first_columns.size() && columns.size() < most_shown_columns; ++i) {
    const Cell* usual = cloud.usual_cell(first_columns[i]);
    if (usual == nullptr || (!cells.empty() && !are_alike(cells[i], *usual)))
      columns.insert(first_columns[i]);
  }
  return {columns.begin(), columns.end()};
}

}  // namespace nearglow
