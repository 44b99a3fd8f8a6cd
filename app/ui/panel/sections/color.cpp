#include <fmt/core.h>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

void draw_number_controls(Workspace& workspace, ColorRequest request) {
  const std::size_t current =
      std::ranges::find(color_map_names, workspace.rows().color_map) - color_map_names.begin();
  if (const auto map = choice("map", color_map_names, current)) {
    workspace.change_rows([&](RowState& rows) { rows.color_map = color_map_names.at(*map); });
  }
  std::string typed;
  if (!text_field("##range",
                  request.range ? "Another range, or nothing for all" : "Type a range, such as 0, 100",
                  typed))
    return;
  if (typed.empty()) request.range.reset();
  if (!typed.empty() && !request.read_range(typed)) return;
  color(workspace, request);
}

}  // namespace

void draw_color_section(Workspace& workspace) {
  const std::vector<std::string>& names = workspace.cloud().info().columns;
  const std::shared_ptr<const Coloring> coloring = workspace.rows().coloring;
  if (const auto column =
          menu("Column", coloring ? printable(coloring->request.column) : "none", names, {.none = "none"})) {
    color(workspace, {*column < names.size() ? names[*column] : ""});
  }
  if (!coloring) return;
  if (const auto scale = choice("scale", std::array{"Linear", "Log", "Categories"},
                                static_cast<std::size_t>(coloring->scale))) {
    color(workspace, {coloring->request.column, static_cast<ColorScale>(*scale)});
  }
  if (coloring->scale != ColorScale::categories) return draw_number_controls(workspace, coloring->request);
  if (workspace.rows().hidden.none())
    return paragraph("In the legend, a click hides and a right click isolates.");
  if (choice("hidden", std::array{"Show all categories"}, std::nullopt))
    workspace.change_rows([](RowState& rows) { rows.hidden.reset(); });
}

}  // namespace nearglow
