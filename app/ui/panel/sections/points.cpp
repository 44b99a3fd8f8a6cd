#include <fmt/core.h>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/describe.h"
#include "core/search.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

std::string distance_text(const Hover& hover) {
  const std::string px =
      fmt::format("{:.4g} px", distance_between({hover.position_px, 0}, {hover.cursor_px, 0}));
  return hover.cursor ? fmt::format("{:.4g}  ({})", distance_between(hover.position, *hover.cursor), px) : px;
}

void draw_labels(Workspace& workspace) {
  const std::vector<std::size_t> labels = workspace.viewer.inquiry().labels;
  const std::vector<std::string>& names = column_names(workspace.viewer.cloud().source());
  const auto is_ticked = [&](std::size_t column) {
    return column == names.size() ? labels.empty() : std::ranges::count(labels, column) > 0;
  };
  const std::string shown = labels.empty()       ? "any columns"
                            : labels.size() == 1 ? printable(names[labels[0]])
                                                 : counted(labels.size(), "column");
  const auto column = menu("Tooltip", shown, names, {"any columns", is_ticked});
  if (!column) return;
  workspace.viewer.state.show_tooltip = true;
  workspace.questions.revise([&](RowState& inquiry) {
    if (*column == names.size()) return inquiry.labels.clear();
    if (std::erase(inquiry.labels, *column) == 0) inquiry.labels.push_back(*column);
  });
}

/// A row's number, and the first label or else the longest of its first texts, which tends to be its name.
std::string title_of(const Viewer& viewer, Row row, const Point& position) {
  const std::vector<Cell> cells =
      cells_of(viewer.cloud(), row, position, shown_columns(viewer.cloud().source(), viewer.inquiry()));
  if (!viewer.inquiry().labels.empty()) return format_cell(cells.front());
  std::string name;
  for (const Cell& cell : cells) {
    const auto* text = std::get_if<std::string>(&cell);
    if (text != nullptr && text->size() > name.size() && !is_number(*text) && !is_missing_cell(cell))
      name = *text;
  }
  return name.empty() ? "Row " + format_count(row) : printable(name);
}

void draw_separation(const Viewer& viewer) {
  const std::size_t last = viewer.pins().size();
  const Point from = viewer.pins()[last - 2].position;
  const Point to = viewer.pins()[last - 1].position;
  fact(fmt::format("From {} to {}", last - 1, last), format_measure(distance_between(from, to)), theme::glow);
  const std::vector<std::string> axes = axis_names(viewer.cloud().source());
  for (int axis = 0; axis < viewer.cloud().dimensions(); ++axis) {
    fact("Δ " + printable(axes[axis]), format_measure(to[axis] - from[axis]));
  }
}

}  // namespace

void draw_nearest_section(Workspace& workspace) {
  const Viewer& viewer = workspace.viewer;
  const std::optional<Hover>& hover = viewer.hover();
  const Cloud& cloud = viewer.cloud();
  // The same lines with or without a point, so that the controls below do not jump under the pointer.
  fact("Row", hover ? format_count(hover->row) : "none", hover ? theme::glow : theme::faint);
  const std::vector<std::string> axes = axis_names(cloud.source());
  for (int axis = 0; axis < cloud.dimensions(); ++axis) {
    fact(printable(axes[axis]),
         hover ? format_coordinate(hover->position[axis], cloud.points().info().type) : "");
  }
  fact("Distance", hover ? distance_text(*hover) : "");
  draw_labels(workspace);
  auto lit = static_cast<float>(viewer.inquiry().k);
  if (slider("Points lit", lit, 1, RowState::most_lit, format_count(viewer.inquiry().k), true)) {
    workspace.questions.revise([&](RowState& inquiry) { inquiry.k = std::lround(lit); });
  }
}

void draw_pins_section(Workspace& workspace, Forms& forms) {
  Viewer& viewer = workspace.viewer;
  const std::vector<Marker> pins = viewer.pins();
  int line = 0;
  for (const Marker& pin : pins) {
    ++line;
    if (list_item(line, fmt::format("{}  {}", line, title_of(viewer, pin.row, pin.position)), theme::text,
                  ""))
      viewer.state.centre_on(pin.position);
  }
  if (pins.size() >= 2) draw_separation(viewer);
  if (!viewer.points_move()) {
    paragraph(fmt::format("Nearest to {}", pins.size()));
    constexpr std::size_t most_listed = 20;
    const std::vector<Neighbour>& neighbours = workspace.questions.neighbours_of(pins.back().row);
    for (const auto& [row, position, distance] :
         std::span(neighbours).first(std::min(neighbours.size(), most_listed))) {
      if (list_item(++line, title_of(viewer, row, position), theme::text, format_measure(distance)))
        viewer.state.centre_on(position);
    }
  }
  const auto clicked = choice("pins", std::array{"Copy record", "Unpin all"}, std::nullopt);
  if (clicked == 0) forms.commands.push_back(Command::copy_record);
  if (clicked == 1) workspace.questions.revise([](RowState& inquiry) { inquiry.pins.clear(); });
}

}  // namespace nearglow
