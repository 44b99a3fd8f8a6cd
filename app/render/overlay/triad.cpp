#include <fmt/core.h>

#include "app/render/overlay/overlay.h"
#include "app/render/overlay/ticks.h"
#include "app/workspace/format.h"
#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

/// A round length at the depth of the pivot, along the level axis that is not stretched.
void draw_scale_bar(const Pen& pen, const SourceInfo& source, const Camera& camera, glm::dvec2 left_px) {
  const int first = camera.up.axis == 0 ? 1 : 0;
  const int second = camera.up.axis == 2 ? 1 : 2;
  const int axis = camera.stretch[first] == 1 ? first : second;
  const double px_per_unit = camera.magnification() * camera.stretch[axis];
  const std::vector<Tick> ticks = linear_ticks({0, pen.px(180) / px_per_unit}, 3);
  if (ticks.size() < 2 || source.axis_info(axis).time) return;

  std::string label = ticks[1].label + (source.length_unit.empty() ? "" : " " + source.length_unit);
  const double rise = camera.stretch[camera.up.axis] / camera.stretch[axis];
  if (camera.stretch[first] != camera.stretch[second]) {
    label += " along " + printable(source.axis_name(axis));
  } else if (rise != 1) {
    label += fmt::format(", heights ×{:.3g}", rise);
  }
  const glm::dvec2 right_px = left_px + glm::dvec2(ticks[1].value * px_per_unit, 0);
  const double width_px = std::max(right_px.x - left_px.x, pen.width_px(label));
  pen.box({left_px - glm::dvec2(pen.px(7), pen.px(28)), {width_px + pen.px(14), pen.px(35)}},
          faded(theme::ground, 0.75), 6);
  pen.outlined_line(left_px, right_px, theme::text);
  for (const glm::dvec2 end_px : {left_px, right_px}) {
    pen.line(end_px, end_px - glm::dvec2(0, pen.px(5)), theme::text, 1.6);
  }
  pen.text(left_px - glm::dvec2(0, pen.px(8)), {0, 1}, theme::text, label);
}

}  // namespace

void draw_triad(const Pen& pen, const Workspace& workspace) {
  const Camera& camera = *workspace.view.camera();
  const SourceInfo& source = workspace.cloud().info();
  const Area area = workspace.view.viewport().plot_area();
  if (area.size_px.x < pen.px(Viewport::least_for_axes.x) ||
      area.size_px.y < pen.px(Viewport::least_for_axes.y))
    return;

  constexpr std::array colors{color_from_rgb(230, 76, 66), color_from_rgb(58, 168, 78),
                              color_from_rgb(66, 140, 244)};
  const glm::dvec2 origin_px = area.corner_px + glm::dvec2(pen.px(58), area.size_px.y - pen.px(54));
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 way(camera.axes()[0][axis], camera.axes()[1][axis]);
    if (glm::length(way) < 0.1) continue;
    const ImU32 color = visible_on_ground(colors.at(axis));
    pen.outlined_line(origin_px, origin_px + way * pen.px(30), color);
    const std::string name = printable(source.axis_name(axis));
    const bool is_short = pen.width_px(name) < pen.px(24) && !is_nameless(name, source.records.axes[axis]);
    pen.outlined_text(origin_px + way * pen.px(30) + glm::normalize(way) * pen.px(11), {0.5, 0.5}, color,
                      is_short ? name : std::string(1, "xyz"[axis]));
  }
  draw_scale_bar(pen, source, camera, origin_px + glm::dvec2(pen.px(66), pen.px(30)));
}

}  // namespace nearglow
