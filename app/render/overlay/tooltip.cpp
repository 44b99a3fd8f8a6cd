#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "app/render/overlay/overlay.h"
#include "app/workspace/format.h"
#include "core/text.h"

namespace nearglow {
namespace {

struct Line {
  std::string name;
  std::string value;
};

std::vector<Line> lines_for(const Workspace& workspace, const Marker& point, std::size_t most) {
  const std::vector<std::string>& names = workspace.cloud().info().columns;
  std::vector<std::size_t> columns = workspace.rows().shown_columns(workspace.cloud(), point.row);
  // Columns that never vary are not worth counting.
  const bool is_cut_short = workspace.rows().labels.empty() && columns.size() >= RowState::most_shown_columns;
  const std::size_t wanted = is_cut_short ? names.size() : columns.size();
  columns.resize(std::min(columns.size(), most));
  const std::vector<Cell> cells = workspace.cloud().cells(point.row, point.position, columns);
  std::vector<Line> lines;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    lines.push_back({printable(names[columns[i]]),
                     format_cell(cells[i], workspace.cloud().info().column_info(columns[i]))});
  }
  if (wanted > columns.size())
    lines.push_back({fmt::format("and {} more", format_count(wanted - columns.size())), ""});
  return lines;
}

/// In the first corner around `beside_px` that is on screen and leaves the point clear.
Area place_card(glm::dvec2 size_px, glm::dvec2 beside_px, glm::dvec2 point_px, const Area& room,
                double gap_px) {
  const glm::dvec2 away(point_px.x > beside_px.x ? -1 : 1, point_px.y > beside_px.y ? -1 : 1);
  std::optional<Area> first;
  // To the lower right wherever it can be, since a card that jumps about is hard to read.
  for (const glm::dvec2 way : {glm::dvec2(1, 1), glm::dvec2(1, -1), glm::dvec2(-1, 1), away}) {
    const glm::dvec2 wanted_px = beside_px + way * (gap_px + size_px / 2.0) - size_px / 2.0;
    const Area card{
        glm::round(glm::max(room.corner_px, glm::min(wanted_px, room.corner_px + room.size_px - size_px))),
        size_px};
    const Area around{card.corner_px - 0.7 * gap_px, size_px + 1.4 * gap_px};
    if (!around.contains(point_px) && !around.contains(beside_px)) return card;
    first = first.value_or(card);
  }
  return first.value_or(Area{});
}

}  // namespace

void draw_tooltip(const Pen& pen, const Workspace& workspace, const Marker& point, glm::dvec2 beside_px) {
  const Area room = workspace.view.viewport().picture();
  const double line_px = pen.px(19);
  const std::vector<Line> lines =
      lines_for(workspace, point, static_cast<std::size_t>(std::max(room.size_px.y / line_px - 3, 1.0)));
  const std::string heading = "Row " + format_count(workspace.cloud().info().number_of(point.row));
  double names_px = 0;
  double values_px = 0;
  for (const Line& line : lines) {
    names_px = std::min(std::max(names_px, pen.width_px(line.name)), pen.px(170));
    values_px = std::min(std::max(values_px, pen.width_px(line.value)), pen.px(380));
  }
  const glm::dvec2 padding_px(pen.px(10), pen.px(8));
  const glm::dvec2 text_px(std::max(names_px + pen.px(12) + values_px, pen.width_px(heading) + pen.px(20)),
                           line_px * static_cast<double>(lines.size()) + pen.px(font_size));
  const Area card = place_card(text_px + 2.0 * padding_px, beside_px, point.position_px, room, pen.px(22));
  pen.card(card);

  glm::dvec2 at_px = card.corner_px + padding_px;
  pen.text(at_px, {0, 0}, theme::glow, heading);
  if (const RowState& rows = workspace.rows(); rows.coloring && rows.coloring->has_codes()) {
    pen.box({at_px + glm::dvec2(text_px.x - pen.px(11), pen.px(3)), glm::dvec2(pen.px(11))},
            visible_on_ground(rows.palette.at(rows.coloring->codes_of({&point.row, 1}).front())), 3);
  }
  for (const Line& line : lines) {
    at_px.y += line_px;
    pen.text(at_px, {0, 0}, theme::faint, pen.fitted(line.name, names_px));
    pen.text(at_px + glm::dvec2(names_px + pen.px(12), 0), {0, 0}, theme::text,
             pen.fitted(line.value, values_px));
  }
}

}  // namespace nearglow
