#include <glm/geometric.hpp>

#include "app/render/overlay/overlay.h"
#include "app/workspace/format.h"
#include "core/search.h"

namespace nearglow {
namespace {

/// The part of a line that lies in an area, since ImGui's floats would bend one that starts far outside.
std::optional<std::array<glm::dvec2, 2>> clipped(glm::dvec2 from_px, glm::dvec2 to_px, const Area& area) {
  const glm::dvec2 step = to_px - from_px;
  if (!std::isfinite(step.x + step.y) || step == glm::dvec2(0)) return std::nullopt;
  const glm::dvec2 one = (area.corner_px - from_px) / step;
  const glm::dvec2 other = (area.corner_px + area.size_px - from_px) / step;
  const double enter = std::max({0.0, std::min(one.x, other.x), std::min(one.y, other.y)});
  const double leave = std::min({1.0, std::max(one.x, other.x), std::max(one.y, other.y)});
  if (!(enter < leave)) return std::nullopt;
  return std::array{from_px + enter * step, from_px + leave * step};
}

void draw_ruler(const Pen& pen, const Marker& from, const Marker& to, const Area& area,
                const std::optional<Incline>& incline) {
  const auto ends = clipped(from.position_px, to.position_px, area);
  if (!ends) return;
  const auto [start, stop] = *ends;
  pen.outlined_line(start, stop, theme::pin, 1.2);
  std::string distance = format_measure(distance_between(from.position, to.position));
  if (incline) {
    distance += fmt::format("  (level {}, rise {}, {:.1f}°)", format_measure(incline->run),
                            format_measure(incline->rise), incline->degrees());
  }
  // The label goes beside a line that is too short for it.
  const bool has_room = glm::distance(start, stop) > pen.width_px(distance) + pen.px(60);
  pen.chip((start + stop) / 2.0 - glm::dvec2(has_room ? 0 : pen.px(14), 0), {has_room ? 0.5 : 1, 0.5},
           theme::pin, distance);
}

void draw_ring(const Pen& pen, glm::dvec2 centre_px, double radius, ImU32 color) {
  pen.ring(centre_px, radius, faded(theme::ground, 0.7), 4);
  pen.ring(centre_px, radius, color, 1.6);
}

void draw_trails(const Pen& pen, const Workspace& workspace, const Area& area) {
  const Timeline& timeline = *workspace.timeline();
  const ViewState& view = workspace.view;
  const auto steps = timeline.trails().steps(timeline.shown().info().number, view.playback.trail_frames);
  for (const auto& [color, width] : {std::pair(theme::ground, 4.0), std::pair(theme::pin, 1.8)}) {
    for (const auto& [from, to, age] : steps) {
      if (const auto ends = clipped(view.to_px(from), view.to_px(to), area))
        pen.line(ends->front(), ends->back(), faded(color, (color == theme::pin ? 1 : 0.6) * (1 - 0.8 * age)),
                 width);
    }
  }
}

}  // namespace

void draw_markers(const Pen& pen, const Workspace& workspace) {
  const Area area = workspace.view.viewport().picture();
  const double radius = workspace.view.point_size_px() / pen.px(2) + 4;
  const std::vector<Marker>& pins = workspace.highlights.pins();
  if (workspace.shows_trails()) draw_trails(pen, workspace, area);
  if (pins.size() >= 2)
    draw_ruler(pen, pins[pins.size() - 2], pins.back(), area,
               workspace.view.incline(pins[pins.size() - 2].position, pins.back().position));
  for (std::size_t i = 0; i < pins.size(); ++i) {
    if (!area.contains(pins[i].position_px)) continue;
    draw_ring(pen, pins[i].position_px, radius, theme::pin);
    pen.chip(pins[i].position_px + pen.px(radius) * glm::dvec2(0.8, -0.8), {0, 1}, theme::pin,
             std::to_string(i + 1));
  }
  if (workspace.highlights.match() && area.contains(workspace.highlights.match()->position_px))
    draw_ring(pen, workspace.highlights.match()->position_px, radius + 4, theme::glow);
}

}  // namespace nearglow
