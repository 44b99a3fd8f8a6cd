// FITS: a row of header and data units (HDUs), of which one binary table is read.

#include <algorithm>
#include <map>

#include "core/error.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/arrays/selection.h"
#include "io/axes.h"
#include "io/fits/table.h"
#include "io/text/other_formats.h"

namespace nearglow {
namespace {

/// Throws an Error if any of `units` has data of a kind that is not read.
void refuse_other_units(std::span<const FitsUnit> units) {
  using enum FitsUnit::Kind;
  const auto has = [&](FitsUnit::Kind kind) { return std::ranges::count(units, kind, &FitsUnit::kind) > 0; };
  constexpr std::string_view list_sources = "List its sources as a table, as with SExtractor or photutils";
  if (has(ascii_table)) {
    refuse_format("a FITS ASCII table",
                  R"(Make it a binary one with astropy.table.Table.read(FILE).write("points.fits"))");
  }
  if (has(compressed_table)) refuse_format("a tile-compressed FITS table", "Unpack it with funpack");
  if (has(compressed_image)) refuse_format("a tile-compressed FITS image", list_sources);
  if (has(image)) refuse_format("a FITS image", list_sources);
}

/// SExtractor's catalogues start with a table of one cell, which holds the image's header.
bool may_hold_points(const FitsUnit& table) {
  return table.rows > 0 &&
         (table.fields.size() > 1 || (table.fields.size() == 1 && table.fields[0].type != 'A'));
}

/// Names of sky coordinates that only astronomers use. Empty if there are none, or commoner ones.
std::vector<std::size_t> sky_axes(const std::vector<std::string>& names) {
  const std::vector<NamedAxes> named = named_axes(names);
  if (!named.empty() && named.front().clue != NamedAxes::Clue::any_series) return {};
  const auto column_of = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(names, name, folded) - names.begin();
  };
  for (const auto& [x, y] : {std::pair("alpha_j2000", "delta_j2000"),
                             {"alphawin_j2000", "deltawin_j2000"},
                             {"glon", "glat"},
                             {"elon", "elat"}}) {
    if (std::max(column_of(x), column_of(y)) < names.size()) return {column_of(x), column_of(y)};
  }
  return {};
}

}  // namespace

Contents read_fits(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  const std::vector<FitsUnit> units = read_fits_units(*bytes, progress);
  Contents contents{"FITS"};
  std::vector<const FitsUnit*> tables;
  std::map<std::string_view, int> name_counts;
  for (const FitsUnit& unit : units) {
    ++name_counts[unit.name];
  }
  std::optional<std::size_t> taken;
  for (std::size_t number = 0; number < units.size(); ++number) {
    const FitsUnit& unit = units[number];
    const bool has_own_name = !unit.name.empty() && !is_count(unit.name) && name_counts[unit.name] == 1;
    const bool is_wanted =
        !taken && (options.dataset == std::to_string(number) || options.dataset == unit.name);
    if (is_wanted) refuse_other_units({&unit, 1});
    if (unit.kind != FitsUnit::Kind::binary_table) continue;
    if (is_wanted) taken = tables.size();
    tables.push_back(&unit);
    contents.choices.push_back({has_own_name ? unit.name : std::to_string(number)});
  }
  if (tables.empty()) {
    refuse_other_units(units);
    throw Error("it has only headers, so no points");
  }

  if (!options.dataset) {
    const auto first =
        std::ranges::find_if(tables, [](const FitsUnit* table) { return may_hold_points(*table); });
    taken = first == tables.end() ? 0 : first - tables.begin();
  }
  const std::size_t table = taken ? *taken : choice_named(contents.choices, options.dataset.value_or(""));
  contents.chosen = contents.choices[table].name;
  if (!options.dataset) note_choice(contents);
  contents.table = fits_table(bytes, *tables[table], contents.notes);
  contents.axes = sky_axes(contents.table->names());
  return contents;
}

}  // namespace nearglow
