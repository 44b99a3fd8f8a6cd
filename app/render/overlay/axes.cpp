#include "app/render/overlay/overlay.h"
#include "app/render/overlay/ticks.h"
#include "app/workspace/format.h"
#include "core/text.h"

namespace nearglow {
namespace {

double widest_px(const Pen& pen, const std::vector<Tick>& ticks) {
  double widest = 0;
  for (const Tick& tick : ticks) {
    widest = std::max(widest, pen.width_px(tick.label));
  }
  return widest;
}

/// As many ticks as fit with their labels written along the axis.
std::vector<Tick> ticks_along(const Pen& pen, Range range, const ColumnInfo& column, double length_px) {
  const auto ticks_every = [&](double step_px) {
    return ticks_for(range, column.time, static_cast<int>(length_px / step_px));
  };
  return ticks_every(
      std::max(pen.px(64), widest_px(pen, ticks_every(pen.px(64))) + pen.px(column.time ? 4 : 28)));
}

}  // namespace

void draw_axes(const Pen& pen, const Workspace& workspace) {
  const Viewport& viewport = workspace.view.viewport();
  const View& view = workspace.view.view_2d();
  const SourceInfo& source = workspace.cloud().info();
  const Area plot_area = viewport.plot_area();
  const glm::dvec2 origin_px(plot_area.corner_px.x, plot_area.corner_px.y + plot_area.size_px.y);
  const glm::dvec2 end_px(origin_px.x + plot_area.size_px.x, plot_area.corner_px.y);
  const Point low = view.to_data(origin_px);
  const Point high = view.to_data(end_px);
  const double thin_px = std::round(pen.px(1));
  pen.box({{0, 0}, origin_px}, faded(theme::ground, 0.92));
  pen.box({{0, origin_px.y}, {viewport.size_px.x, viewport.size_px.y - origin_px.y}},
          faded(theme::ground, 0.92));
  pen.box({{origin_px.x - thin_px, end_px.y}, {thin_px, plot_area.size_px.y + thin_px}}, theme::hovered);
  pen.box({origin_px, {plot_area.size_px.x, thin_px}}, theme::hovered);

  for (const Tick& tick : ticks_along(pen, {low.x, high.x}, source.axis_info(0), plot_area.size_px.x)) {
    const double x = std::floor(view.to_px({tick.value, 0, 0}).x);
    pen.box({{x, origin_px.y}, {thin_px, pen.px(5)}}, theme::faint);
    if (x + pen.width_px(tick.label) / 2 < viewport.picture().size_px.x)
      pen.text({std::max(x, pen.width_px(tick.label) / 2), origin_px.y + pen.px(7)}, {0.5, 0}, theme::faint,
               tick.label);
  }
  // Labels that are too long for the gutter are rotated.
  const std::vector<Tick> ticks = ticks_along(pen, {low.y, high.y}, source.axis_info(1), plot_area.size_px.y);
  const bool turns = widest_px(pen, ticks) > pen.px(41);
  for (const Tick& tick : ticks) {
    const double y = std::floor(view.to_px({0, tick.value, 0}).y);
    pen.box({{origin_px.x - pen.px(5), y}, {pen.px(5), thin_px}}, theme::faint);
    if (!turns && y > end_px.y + pen.px(7))
      pen.text({origin_px.x - pen.px(9), y}, {1, 0.5}, theme::faint, tick.label);
    if (turns && y > end_px.y + pen.width_px(tick.label) / 2)
      pen.text_upwards({origin_px.x - pen.px(17), y}, theme::faint, tick.label);
  }

  const auto title = [&](int axis) {
    const std::optional<TimeType> time = source.axis_info(axis).time;
    return printable(source.axis_name(axis)) + (time && time->is_utc ? " (UTC)" : "");
  };
  pen.text({plot_area.centre_px().x, viewport.picture().size_px.y - pen.px(5)}, {0.5, 1}, theme::text,
           pen.fitted(title(0), plot_area.size_px.x));
  pen.text_upwards({pen.px(13), plot_area.centre_px().y}, theme::text,
                   pen.fitted(title(1), std::min(plot_area.size_px.x, plot_area.size_px.y)));
}

}  // namespace nearglow
