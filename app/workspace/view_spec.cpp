#include "app/workspace/view_spec.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/number.h"
#include "io/file_source.h"
#include "scenes/scene_source.h"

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

void resolve_colors(const RowSpec& spec, const Table& table, const SourceInfo& source, RowState& rows) {
  ColorRequest request = spec.color;
  // Only categories can be hidden, and dates are categories only on request.
  if (!spec.hidden.empty() && !request.scale && table.info(column_named(table.names(), request.column)).time)
    request.scale = ColorScale::categories;
  Progress unwatched;
  rows.coloring =
      std::make_shared<const Coloring>(color_by(table, request, ProgressRange(unwatched), source.colors));
  for (const std::string& name : spec.hidden) {
    rows.hidden.set(code_named(*rows.coloring, name, "hide"));
  }
  if (spec.highlighted) rows.highlighted = code_named(*rows.coloring, *spec.highlighted, "highlight");
}

RowState row_state_for(const RowSpec& spec, Cloud& cloud, std::optional<Records>& source_records) {
  const auto table = [&] {
    if (!source_records) source_records = cloud.source_records();
    return cloud.annotator()(*source_records).table;
  };
  cloud.set_annotations(spec.annotations);
  for (const auto& [name, filter] : spec.annotate) {
    const auto next =
        std::make_shared<Annotations>(cloud.annotations() ? *cloud.annotations() : Annotations());
    next->assign(*rows_for_flag("--annotate", filter, *table()), name);
    cloud.set_annotations(next);
  }

  RowState rows{.color_map = spec.color_map.value_or(RowState().color_map),
                .chosen_colors = spec.chosen_colors,
                .overlap = spec.overlap,
                .where = spec.where,
                .dims = spec.dims,
                .section = spec.section,
                .selection = Selection(
                    spec.select.empty() ? spec.selection : rows_for_flag("--select", spec.select, *table()),
                    cloud.annotations()),
                .shows_selection_only = spec.shows_selection_only,
                .k = std::min(spec.k, RowState::most_lit)};
  rows.labels = label_columns(spec.labels, cloud.info().columns);
  for (const Row row : spec.pins) {
    if (row >= cloud.info().rows)
      throw Error(fmt::format("no row {} to pin. The last is {}", row, cloud.info().rows - 1));
    if (!is_finite(cloud.points().position_of(row)))
      throw Error(fmt::format("row {} has no position to pin", row));
    if (std::ranges::count(rows.pins, row) == 0) rows.toggle_pin(row);
  }

  Progress unwatched;
  if (!spec.where.empty()) rows.passed = rows_passing(spec.where, *table(), ProgressRange(unwatched));
  if (!spec.color.column.empty()) resolve_colors(spec, *table(), cloud.info(), rows);
  if (!spec.find.empty())
    rows.search = {spec.find,
                   std::make_shared<RowSet>(rows_containing(*table(), spec.find, ProgressRange(unwatched)))};
  rows.derive({}, cloud);
  return rows;
}

RowSpec row_spec_of(const RowState& rows, const SourceInfo& source) {
  RowSpec spec{.where = rows.where,
               .dims = rows.dims,
               .pins = rows.pins,
               .k = rows.k,
               .overlap = rows.overlap,
               .section = rows.section,
               .find = rows.search.text,
               .shows_selection_only = rows.shows_selection_only,
               .selection = rows.selection.rows(),
               .annotations = rows.selection.annotations()};
  for (const std::size_t column : rows.labels) {
    spec.labels.push_back(source.columns[column]);
  }
  if (!rows.coloring) return spec;
  spec.color = rows.coloring->request;
  spec.chosen_colors = rows.chosen_colors;
  if (rows.color_map != RowState().color_map) spec.color_map = rows.color_map;
  for (const Category& category : rows.coloring->categories) {
    if (rows.hidden[category.code]) spec.hidden.push_back(name_of(category));
  }
  return spec;
}

CameraSpec camera_spec_of(const ViewState& view) {
  if (const Camera* camera = view.camera()) {
    const bool is_stretched = camera->stretch != Point(1.0) || view.first_stretch() != Point(1.0);
    return {.up = camera->up,
            .vertical_scale = is_stretched ? std::optional(camera->stretch[camera->up.axis]) : std::nullopt,
            .orthographic = !camera->perspective,
            .pose = camera->pose()};
  }
  const Area area = view.viewport().plot_area();
  const Point top_left = view.view_2d().to_data(area.corner_px);
  const Point bottom_right = view.view_2d().to_data(area.corner_px + area.size_px);
  const glm::dvec2 scale = view.view_2d().magnification();
  return {.aspect = scale.x == scale.y ? Aspect::equal : Aspect::free,
          .bounds = Bounds{{top_left.x, bottom_right.y, 0}, {bottom_right.x, top_left.y, 0}, 2}};
}

}  // namespace

RowState resolve(const RowSpec& spec, Cloud& cloud, std::optional<Records> source_records) {
  try {
    return row_state_for(spec, cloud, source_records);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(cloud.info().name + ": " + error.what());
  }
}

RowSpec without_looks(RowSpec spec) {
  if (spec.hidden.empty()) spec.color = {};
  spec.find.clear();
  spec.pins.clear();
  return spec;
}

std::optional<SourceSpec> spec_of(const Cloud& cloud) {
  if (const auto* scene = cloud.as<SceneSource>()) return SourceSpec{.scene = scene->choice};
  const auto* file = cloud.as<FileSource>();
  if (file == nullptr) return std::nullopt;
  const std::string& path = cloud.info().path;
  SourceSpec spec{path == "-" ? path : std::filesystem::absolute(path).string(), file->options};
  if (std::optional<std::string>& other = spec.load.distance_to; other && other != "-")
    other = std::filesystem::absolute(*other).string();
  spec.load.axes = cloud.info().axis_names();
  if (spec.load.distance_from == spec.load.axes) spec.load.distance_from.clear();
  return spec;
}

ViewSpec spec_of(const ViewState& view, const RowState& rows, const SourceInfo& source) {
  return {row_spec_of(rows, source),
          camera_spec_of(view),
          view.look,
          view.viewport().size_px,
          view.form,
          view.show_axes,
          view.show_tooltip,
          view.scene_seconds,
          view.paused,
          view.figure};
}

SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress) {
  if (is_blank_filter(where)) return nullptr;
  return std::make_shared<const RowSet>(rows_where(table, parse_condition(where, table), progress));
}

}  // namespace nearglow
