#include "app/render/overlay/overlay.h"

#include <fmt/core.h>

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

void draw_record(const Pen& pen, const Workspace& workspace) {
  const std::optional<Marker> focus = workspace.highlights.focus();
  if (!focus || workspace.view.is_dragging()) return;
  if (focus->row != workspace.rows().search.match) {
    if (workspace.highlights.hover() && workspace.shows_tooltip())
      draw_tooltip(pen, workspace, *focus, workspace.highlights.hover()->cursor_px);
  } else if (workspace.view.viewport().picture().contains(focus->position_px)) {
    draw_tooltip(pen, workspace, *focus, focus->position_px);
  }
}

void draw_title(const Pen& pen, const Workspace& workspace) {
  const Viewport& viewport = workspace.view.viewport();
  const Area band{{0, 0}, {viewport.picture().size_px.x, viewport.title_px}};
  pen.box(band, faded(theme::ground, 0.92));
  pen.title(band.centre_px() + glm::dvec2(0, pen.px(2)), band.size_px.x - pen.px(24),
            printable(workspace.view.figure.title));
}

}  // namespace

bool has_overlay(const Workspace& workspace) {
  const Highlights& lit = workspace.highlights;
  const Viewport& viewport = workspace.view.viewport();
  return workspace.shows_axes() || viewport.legend_px > 0 || viewport.title_px > 0 ||
         !workspace.cluster_names.list().empty() || !lit.pins().empty() || workspace.shows_trails() ||
         lit.match() || (lit.hover() && workspace.shows_tooltip());
}

void draw_overlay_of(const Workspace& workspace, Legend& legend, std::optional<glm::dvec2> pointer_px) {
  const Viewport& viewport = workspace.view.viewport();
  const Pen pen(viewport.scale);
  draw_names(pen, workspace);
  draw_markers(pen, workspace);
  if (workspace.view.camera() != nullptr && workspace.shows_axes()) draw_triad(pen, workspace);
  if (viewport.gutter_px.x > 0 && workspace.shows_axes()) draw_axes(pen, workspace);
  if (viewport.title_px > 0) draw_title(pen, workspace);
  legend.draw(pen, workspace, pointer_px);
  const std::vector<glm::dvec2> outline_px = workspace.view.gestures.outline_px();
  outline_px.empty() ? draw_record(pen, workspace) : draw_outline(pen, outline_px);
}

void draw_notice(const Workspace& workspace) {
  std::string notice = workspace.messages.notice;
  // The panel's bars may be scrolled out of sight.
  for (const Job& job : workspace.jobs.running()) {
    if (notice.empty() && job.is_worth_showing() && job.kind != Job::Kind::load && job.watch.seconds() > 1)
      notice = fmt::format("{}: {:.0f}%", job.title, 100 * job.progress->fraction());
  }
  if (notice.empty()) return;
  const Pen pen(workspace.view.viewport().scale);
  const Area plot_area = workspace.view.viewport().plot_area();
  pen.chip({plot_area.centre_px().x, plot_area.corner_px.y + plot_area.size_px.y -
                                         pen.px(workspace.view.camera() != nullptr ? 52 : 14)},
           {0.5, 1}, theme::text, pen.fitted(printable(notice), plot_area.size_px.x - pen.px(30)));
}

}  // namespace nearglow
