#include "app/render/overlay/overlay.h"

#include "app/render/overlay/parts.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_outline(const Pen& pen, const std::vector<glm::dvec2>& corners_px) {
  for (const auto& [color, width] : {std::pair(faded(theme::ground, 0.7), 3.5), std::pair(theme::pin, 1.4)}) {
    for (std::size_t i = 0; i < corners_px.size(); ++i) {
      pen.line(corners_px[i], corners_px[(i + 1) % corners_px.size()], color, width);
    }
  }
}

void draw_record(const Pen& pen, const Viewer& viewer) {
  const std::optional<Marker> focus = viewer.focus();
  if (!focus || viewer.state.is_dragging()) return;
  if (focus->row != viewer.inquiry().match) {
    if (viewer.hover() && viewer.shows_tooltip())
      draw_tooltip(pen, viewer, *focus, viewer.hover()->cursor_px);
  } else if (viewer.state.screen().picture().contains(focus->position_px)) {
    draw_tooltip(pen, viewer, *focus, focus->position_px);
  }
}

}  // namespace

bool Overlay::has_anything_for(const Viewer& viewer) {
  return viewer.shows_axes() || viewer.inquiry().coloring || !viewer.pins().empty() ||
         (viewer.hover() && viewer.shows_tooltip());
}

void Overlay::draw(const Viewer& viewer, std::string_view notice, std::optional<glm::dvec2> pointer_px) {
  const Viewport& screen = viewer.state.screen();
  const Pen pen(screen.scale);
  draw_markers(pen, viewer);
  if (screen.gutter_px.x > 0 && viewer.shows_axes()) draw_axes(pen, viewer);
  legend.draw(pen, viewer, pointer_px);
  const std::vector<glm::dvec2> outline_px = viewer.state.gestures.outline_px();
  outline_px.empty() ? draw_record(pen, viewer) : draw_outline(pen, outline_px);
  if (notice.empty()) return;
  const Area plot_area = screen.plot_area();
  pen.chip({plot_area.centre_px().x, plot_area.size_px.y - pen.px(14)}, {0.5, 1}, theme::text,
           pen.fitted(printable(notice), plot_area.size_px.x - pen.px(30)));
}

}  // namespace nearglow
