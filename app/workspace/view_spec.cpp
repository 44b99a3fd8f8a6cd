#include "app/workspace/view_spec.h"

#include <filesystem>

#include "io/file_source.h"
#include "scenes/scene_source.h"

namespace nearglow {
namespace {

RowSpec row_spec_of(const RowState& rows, const SourceInfo& source) {
  RowSpec spec{.where = rows.where,
               .dims = rows.dims,
               .pins = rows.pins,
               .k = rows.k,
               .chosen_colors = rows.chosen_colors,
               .overlap = rows.overlap,
               .section = rows.section,
               .find = rows.search.text,
               .shows_selection_only = rows.shows_selection_only,
               .selection = rows.selection.rows(),
               .annotations = rows.selection.annotations(),
               .absent_selection = rows.selection.marks().absent,
               .absent_pins = rows.absent_pins};
  if (spec.annotations) spec.annotation_column = source.columns.back();
  for (const std::size_t column : rows.labels) {
    spec.labels.push_back(source.columns[column]);
  }
  if (!rows.coloring) return spec;
  spec.color = rows.coloring->request;
  // The range that holds may have come from another frame.
  if (const Range range = rows.coloring->range; source.motion == Motion::frames && range.low < range.high &&
                                                rows.coloring->scale != ColorScale::categories &&
                                                rows.coloring->origin == 0)
    spec.color = {.column = spec.color.column, .scale = rows.coloring->scale, .range = range};
  if (rows.color_map != RowState().color_map) spec.color_map = rows.color_map;
  for (const Category& category : rows.coloring->categories) {
    if (rows.hidden[category.code]) spec.hidden.push_back(name_of(category));
    if (rows.coloring->has_held_colors && category.code < Coloring::last_code) {
      const ChosenColor held{name_of(category), rows.palette.at(category.code), spec.color.column};
      if (std::ranges::count(spec.chosen_colors, held) == 0) spec.chosen_colors.push_back(held);
    }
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

RowSpec without_looks(RowSpec spec) {
  if (spec.hidden.empty()) spec.color = {};
  spec.find.clear();
  spec.pins.clear();
  return spec;
}

std::optional<SourceSpec> spec_of(const Cloud& cloud) {
  if (const auto* scene = cloud.as<SceneSource>()) return SourceSpec{.scene = scene->choice};
  const auto* file = cloud.as<FileSource>();
  if (!cloud.info().is_file()) return std::nullopt;
  SourceSpec spec{file->paths, file->options};
  Paths& paths = spec.file.value();
  if (paths.is_set()) paths.root = std::filesystem::absolute(paths.root).string();
  for (std::string& path : paths.given) {
    if (path != "-") path = std::filesystem::absolute(path).string();
  }
  if (std::optional<std::string>& other = spec.load.distance_to; other && other != "-")
    other = std::filesystem::absolute(*other).string();
  if (!file->dataset.choices.empty()) spec.load.dataset = file->dataset.chosen;
  if (file->dataset.frame) spec.load.frame = file->dataset.frame->number;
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
          view.figure,
          source.motion == Motion::frames ? view.playback : Playback()};
}

}  // namespace nearglow
