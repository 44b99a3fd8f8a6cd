#include "app/workspace/view_spec.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/number.h"
#include "io/file_source.h"
#include "scenes/scene_source.h"

namespace nearglow {
namespace {

/// How --hide names a category.
std::string name_of(const Category& category) {
  return category.code == Coloring::missing_code ? "(missing)" : category.value;
}

/// By its name, else by its number however it is spelled, else by the last words of its label.
std::uint8_t code_named(const Coloring& coloring, const std::string& name) {
  const std::optional<double> number = parse_number(name, '.');
  const std::array<std::function<bool(const Category&)>, 3> tests{
      [&](const Category& category) { return name_of(category) == name; },
      [&](const Category& category) {
        return number && !may_be_rounded(*number) && parse_number(category.value, '.') == number;
      },
      [&](const Category& category) {
        return folded(category.label) == folded(name) || category.label == category.value + " " + name;
      }};
  for (const auto& test : tests) {
    const auto found = std::ranges::find_if(coloring.categories, test);
    if (found != coloring.categories.end()) return found->code;
  }
  std::vector<std::string> names(coloring.categories.size());
  std::ranges::transform(coloring.categories, names.begin(), name_of);
  throw Error(fmt::format(R"("{}" has no category "{}" to hide. {})", coloring.request.column, name,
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

RowState row_state_for(const RowSpec& spec, const Cloud& cloud) {
  RowState rows{.where = spec.where, .dims = spec.dims, .k = std::min(spec.k, RowState::most_lit)};
  rows.color_map = spec.color_map.value_or(rows.color_map);
  rows.labels = label_columns(spec.labels, cloud.info().columns);
  for (const Row row : spec.pins) {
    if (row >= cloud.info().rows)
      throw Error(fmt::format("no row {} to pin. The last is {}", row, cloud.info().rows - 1));
    if (!is_finite(cloud.points().position_of(row)))
      throw Error(fmt::format("row {} has no position to pin", row));
    if (std::ranges::count(rows.pins, row) == 0) rows.toggle_pin(row);
  }
  if (spec.where.empty() && spec.color.column.empty()) return rows;

  Progress unwatched;
  const Records records = cloud.records();
  rows.passed = rows_passing(spec.where, *records.table, ProgressRange(unwatched));
  if (!spec.color.column.empty()) {
    ColorRequest request = spec.color;
    // Only categories can be hidden, and dates are categories only on request.
    if (!spec.hidden.empty() && !request.scale &&
        records.table->info(column_named(records.table->names(), request.column)).time)
      request.scale = ColorScale::categories;
    rows.coloring =
        std::make_shared<const Coloring>(color_by(*records.table, request, ProgressRange(unwatched)));
    for (const std::string& name : spec.hidden) {
      rows.hidden.set(code_named(*rows.coloring, name));
    }
  }
  rows.derive({}, cloud);
  return rows;
}

RowSpec row_spec_of(const RowState& rows, const SourceInfo& source) {
  RowSpec spec{.where = rows.where, .dims = rows.dims, .pins = rows.pins, .k = rows.k};
  for (const std::size_t column : rows.labels) {
    spec.labels.push_back(source.columns[column]);
  }
  if (!rows.coloring) return spec;
  spec.color = rows.coloring->request;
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

RowState resolve(const RowSpec& spec, const Cloud& cloud) {
  try {
    return row_state_for(spec, cloud);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error(cloud.info().name + ": " + error.what());
  }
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
          view.paused};
}

SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress) {
  if (is_blank_filter(where)) return nullptr;
  return std::make_shared<const RowSet>(rows_where(table, parse_condition(where, table), progress));
}

}  // namespace nearglow
