#include "app/workspace/view_spec.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "core/error.h"
#include "dataset/column_names.h"
#include "io/axes.h"

namespace nearglow {
namespace {

/// Depth cameras give points a few metres ahead along z, with y downwards.
bool looks_like_depth_image(const Bounds& robust_bounds) {
  const Point sideways = glm::max(glm::abs(robust_bounds.min), glm::abs(robust_bounds.max));
  return robust_bounds.min.z > 0.1 && robust_bounds.max.z < 15 &&
         std::max(sideways.x, sideways.y) < robust_bounds.max.z;
}

/// Surveys have z up, and are flat or far from the origin. Models mostly have y up, and are small or meshes.
bool looks_like_model(const Bounds& robust_bounds, bool is_mesh_format) {
  const Point size = robust_bounds.half_size();
  const bool is_far =
      std::abs(robust_bounds.centre().x) + std::abs(robust_bounds.centre().y) > 20 * (size.x + size.y);
  const bool is_flat = size.z < 0.5 * std::min(size.x, size.y);
  return !is_far && !is_flat && (is_mesh_format || std::max({size.x, size.y, size.z}) < 0.25);
}

bool contains_word(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return folded(name).find(word) != std::string::npos; });
}

/// Longitude and latitude, going by the names, or by a small patch of the globe whose z range is far larger.
bool looks_like_degrees(const std::vector<std::string>& axes, const Bounds& robust_bounds) {
  if (robust_bounds.min.x < -180 || robust_bounds.max.x > 360 || robust_bounds.min.y < -90 ||
      robust_bounds.max.y > 90)
    return false;
  if (contains_word(axes[0], {"lon", "lng"}) && contains_word(axes[1], {"lat"})) return true;
  const double width = std::max(robust_bounds.half_size().x, robust_bounds.half_size().y);
  return robust_bounds.half_size().z > 20 * width &&
         std::abs(robust_bounds.centre().x) + std::abs(robust_bounds.centre().y) > 10 * width;
}

Point stretch_for(const std::vector<std::string>& axes, const Bounds& robust_bounds) {
  const Point size = robust_bounds.half_size();
  const double width = std::max(size.x, size.y);
  Point stretch(1.0);
  if (width == 0) return stretch;

  if (looks_like_degrees(axes, robust_bounds)) {
    constexpr double metres_per_degree = 111'320;
    stretch.x = std::max(std::cos(glm::radians(robust_bounds.centre().y)), 0.1);
    // True to scale if heights are metres, unless the relief would then be too low to see.
    if (size.z > 0) stretch.z = std::max(1 / metres_per_degree, 0.03 * width / size.z);
    return stretch;
  }
  // A corridor survey may be hundreds of times longer than it is wide or high, all in one unit.
  for (const int axis : {0, 1}) {
    if (size[axis] > 0 && size[axis] < width / 1000) stretch[axis] = width / size[axis];
  }
  if (size.z > 50 * width || (size.z > 1e-9 * width && size.z < width / 5000))
    stretch.z = 0.4 * width / size.z;
  return is_finite(stretch) && stretch.z > 0 ? stretch : Point(1.0);
}

bool has_time_axis(const SourceInfo& source) {
  return std::ranges::any_of(source.records.axes,
                             [&](std::size_t column) { return source.column_info(column).time.has_value(); });
}

/// For axes that have no unit in common.
Point stretch_to_cube(const Bounds& robust_bounds) {
  const Point size = robust_bounds.half_size();
  Point stretch = std::max({size.x, size.y, size.z}) / size;
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(stretch[axis])) stretch[axis] = 1;
  }
  return stretch;
}

}  // namespace

Camera first_camera(const SourceInfo& source, const Extent& extent, const CameraSpec& spec) {
  const std::string& format = source.format;
  const bool may_be_scan =
      format.starts_with("PLY") || format.starts_with("PCD") || format.starts_with("NPY");

  Camera camera;
  camera.perspective = !spec.orthographic;
  camera.stretch = has_time_axis(source) ? stretch_to_cube(extent.robust_bounds)
                                         : stretch_for(source.axis_names(), extent.robust_bounds);
  Side side = Side::oblique;
  if (may_be_scan && looks_like_depth_image(extent.robust_bounds)) {
    camera.up = {1, true};
    side = Side::front;
  } else if (camera.stretch == Point(1.0) &&
             looks_like_model(extent.robust_bounds, format.starts_with("PLY") || format == "OBJ")) {
    camera.up = {1, false};
  }
  camera.up = spec.up.value_or(camera.up);
  if (spec.vertical_scale) camera.stretch[camera.up.axis] = *spec.vertical_scale;
  camera.look_from(spec.side.value_or(side));
  return camera;
}

void show_first_view(ViewState& view, const SourceInfo& source, Extent extent, CameraSpec spec) {
  const bool is_3d = source.dimensions() == 3;
  if (spec.bounds && is_3d) throw UsageError(source.name + " is 3D, so use --camera and not --bounds");
  if (spec.pose && !is_3d) throw UsageError(source.name + " is 2D, so use --bounds and not --camera");
  // Names that go together, as x and y or UMAP_1 and UMAP_2 do, suggest one unit. So do unnamed columns.
  const bool share_a_unit = (!named_axes(source.axis_names()).empty() ||
                             is_nameless(source.axis_name(0), source.records.axes[0])) &&
                            source.axis_info(0).time.has_value() == source.axis_info(1).time.has_value();
  spec.aspect = spec.aspect.value_or(share_a_unit ? Aspect::same_unit : Aspect::any_units);
  const Viewpoint viewpoint = is_3d ? Viewpoint(first_camera(source, extent, spec)) : View();
  view.show(std::move(extent), viewpoint, spec);
}

}  // namespace nearglow
