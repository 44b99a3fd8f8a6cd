// From a RowSpec's names to a RowState's rows.
#include <fmt/core.h>

#include "app/workspace/view_spec.h"
#include "core/text.h"
#include "dataset/array_source.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/held_coloring.h"
#include "io/bytes/file_error.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

/// `verb` is what the user wants to do to it.
std::uint8_t code_named(const Coloring& coloring, const std::string& name, std::string_view verb) {
  if (const Category* category = category_named(coloring, name)) return category->code;
  std::vector<std::string> names(coloring.categories.size());
  std::ranges::transform(coloring.categories, names.begin(), name_of);
  throw Error(fmt::format(R"("{}" has no category "{}" to {}. {})", coloring.request.column, name, verb,
                          coloring.scale == ColorScale::categories
                              ? "Its categories are: " + listed(names)
                              : "Add --color-scale categories, or use --where"));
}

/// A label is a column's name, or else several between commas.
std::vector<std::size_t> label_columns(const std::vector<std::string>& labels,
                                       const std::vector<std::string>& names) {
  std::vector<std::size_t> columns;
  for (const std::string& label : labels) {
    for (const std::string& name :
         std::ranges::count(names, label) > 0 ? std::vector{label} : split(label, ",")) {
      columns.push_back(column_named(names, name));
    }
  }
  return columns;
}

/// Flags other than --where name themselves in a syntax error.
SharedRows rows_for_flag(std::string_view flag, const std::string& filter, const Table& table) {
  Progress unwatched;
  try {
    return rows_passing(filter, table, ProgressRange(unwatched));
  } catch (const FilterSyntaxError& error) {
    throw UsageError(fmt::format("{} {}: {}", flag, excerpt(filter), error.what()));
  }
}

class Resolver {
 public:
  Resolver(RowSpec spec, Cloud& cloud, std::function<void(const std::string&)> warn,
           std::optional<Records> source_records)
      : spec_(std::move(spec)),
        cloud_(cloud),
        warn_(std::move(warn)),
        source_records_(std::move(source_records)) {}

  RowState row_state() {
    annotate();
    RowState rows{
        .color_map = spec_.color_map.value_or(RowState().color_map),
        .chosen_colors = spec_.chosen_colors,
        .overlap = spec_.overlap,
        .dims = spec_.dims,
        .section = spec_.section,
        .selection = Selection(
            {spec_.select.empty() ? spec_.selection : rows_for_flag("--select", spec_.select, *table()),
             cloud_.annotations(), spec_.select.empty() ? spec_.absent_selection : nullptr,
             cloud_.particles()}),
        .shows_selection_only = spec_.shows_selection_only,
        .absent_pins = spec_.absent_pins,
        .k = std::min(spec_.k, RowState::most_lit)};
    if (rows.section && cloud_.info().dimensions() == 2) rows.section->up_axis = 2;
    apply("--label", [&] { rows.labels = label_columns(spec_.labels, cloud_.info().columns); });
    for (const Row row : spec_.pins) {
      apply("--pin", [&] { pin(row, rows); });
    }
    if (!spec_.where.empty()) apply("--where", [&] { filter(rows); });
    if (!spec_.color.column.empty()) apply("--color", [&] { color(rows); });
    if (spec_.highlighted && rows.coloring)
      rows.highlighted = code_named(*rows.coloring, *spec_.highlighted, "highlight");
    if (!spec_.find.empty())
      rows.search = {spec_.find, std::make_shared<RowSet>(
                                     rows_containing(*table(), spec_.find, ProgressRange(unwatched_)))};
    rows.derive({}, cloud_);
    if (rows.in_section && rows.in_section->count() == 0 && warn_) warn_("the section holds no point");
    return rows;
  }

 private:
  std::shared_ptr<const Table> table() {
    if (!source_records_) source_records_ = cloud_.source_records();
    return with_annotations(*source_records_, cloud_.annotations()).table;
  }

  bool is_stored(const std::string& flag) const { return spec_.stored.contains(flag); }

  void apply(const std::string& flag, const std::function<void()>& change) const {
    try {
      change();
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error& error) {
      if (!is_stored(flag) || !warn_ || (flag == "--where" && spec_.needs_filter)) throw;
      warn_(fmt::format("the session's {} is left out: {}", flag, error.what()));
    }
  }

  void annotate() {
    cloud_.set_annotations(spec_.annotations);
    if (is_stored("--color") && spec_.color.column == spec_.annotation_column)
      spec_.color.column = cloud_.annotation_column();
    if (is_stored("--label"))
      std::ranges::replace(spec_.labels, spec_.annotation_column, cloud_.annotation_column());
    for (const auto& [name, where] : spec_.annotate) {
      const auto next =
          std::make_shared<Annotations>(cloud_.annotations() ? *cloud_.annotations() : Annotations());
      next->assign(*rows_for_flag("--annotate", where, *table()), name);
      if (next->find(name) == nullptr && warn_)
        warn_(fmt::format("--annotate {} names no row", excerpt(name)));
      cloud_.set_annotations(next);
    }
  }

  void pin(Row row, RowState& rows) const {
    if (row >= cloud_.info().rows)
      throw Error(fmt::format("no row {} to pin. The last is {}", row, cloud_.info().rows - 1));
    if (!is_finite(cloud_.points().position_of(row)))
      throw Error(fmt::format("row {} has no position to pin", row));
    if (std::ranges::count(rows.pins, row) == 0) rows.toggle_pin(row);
  }

  void filter(RowState& rows) {
    const std::string& old_name = spec_.annotation_column;
    if (is_stored("--where") && spec_.annotations && old_name != cloud_.annotation_column() &&
        filter_reads(spec_.where, cloud_, old_name)) {
      throw Error(
          fmt::format("the filter is about the annotations, which are now in {}, since the file has gained a "
                      "column {}. Give another --where",
                      excerpt(cloud_.annotation_column()), excerpt(old_name)));
    }
    rows.passed = rows_passing(spec_.where, *table(), ProgressRange(unwatched_));
    rows.where = spec_.where;
  }

  /// A category that is to be hidden may come in another frame.
  void await_hidden(Coloring& coloring) const {
    for (const std::string& name : spec_.hidden) {
      if (category_named(coloring, name) != nullptr) continue;
      const std::array rest = remaining_categories();
      const auto* remaining = std::ranges::find(rest, name, name_of);
      if (remaining != rest.end()) coloring.categories.push_back(*remaining);
      if (remaining == rest.end() && !add_category(coloring.categories, {name, name})) continue;
      if (warn_ && !is_stored("--hide"))
        warn_(fmt::format("--hide: frame {} has no category {}, but others may",
                          cloud_.as<FileSource>()->dataset.frame.value().number, excerpt(name)));
    }
  }

  void color(RowState& rows) {
    const auto* arrays = cloud_.as<ArraySource>();
    std::shared_ptr<const Table> columns =
        arrays != nullptr ? arrays->table_for(spec_.color.column) : nullptr;
    if (!columns) columns = table();
    ColorRequest request = spec_.color;
    // Only categories can be hidden, and dates are categories only on request.
    if (!spec_.hidden.empty() && !request.scale &&
        columns->info(column_named(columns->names(), request.column)).time)
      request.scale = ColorScale::categories;
    Coloring coloring = color_by(*columns, request, ProgressRange(unwatched_),
                                 std::bind_front(&SourceInfo::colors_of, &cloud_.info()));
    if (cloud_.info().motion == Motion::frames && coloring.scale == ColorScale::categories)
      await_hidden(coloring);
    rows.coloring = std::make_shared<const Coloring>(std::move(coloring));
    for (ChosenColor& chosen : rows.chosen_colors) {
      if (chosen.column.empty()) chosen.column = rows.coloring->request.column;
    }
    for (const std::string& name : spec_.hidden) {
      apply("--hide", [&] { rows.hidden.set(code_named(*rows.coloring, name, "hide")); });
    }
  }

  RowSpec spec_;
  Cloud& cloud_;
  std::function<void(const std::string&)> warn_;
  std::optional<Records> source_records_;
  Progress unwatched_;
};

}  // namespace

RowState resolve(RowSpec spec, Cloud& cloud, const std::function<void(const std::string&)>& warn,
                 std::optional<Records> source_records) {
  try {
    return Resolver(std::move(spec), cloud, warn, std::move(source_records)).row_state();
  } catch (const UsageError&) {
    throw;
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw Error(cloud.info().name + ": " + error.what());
  }
}

SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress) {
  if (is_blank_filter(where)) return nullptr;
  return std::make_shared<const RowSet>(rows_where(table, parse_condition(where, table), progress));
}

bool filter_reads(std::string_view where, const Cloud& cloud, const std::string& column) {
  const std::vector<std::string>& names = cloud.info().columns;
  const auto found = std::ranges::find(names, column);
  return !is_blank_filter(where) && found != names.end() &&
         parse_condition(where, *cloud.records(/*most_copied=*/1024).table).reads(found - names.begin());
}

std::vector<std::size_t> record_columns(const Cloud& cloud, const RowState& rows,
                                        const std::string& also_named) {
  const SourceInfo& source = cloud.info();
  std::optional<Condition> filter;
  const auto is_requested = [&](std::size_t column) {
    if (!filter && !is_blank_filter(rows.where)) filter = parse_condition(rows.where, *source.records.table);
    const std::string& name = source.columns[column];
    return std::ranges::count(source.records.axes, column) > 0 ||
           std::ranges::count(rows.labels, column) > 0 || name == also_named ||
           (rows.coloring && name == rows.coloring->request.column) || (filter && filter->reads(column));
  };
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < source.columns.size(); ++column) {
    if (!source.column_info(column).is_on_request || is_requested(column)) columns.push_back(column);
  }
  return columns;
}

}  // namespace nearglow
