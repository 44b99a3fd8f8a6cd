#include <fmt/core.h>

#include "app/ui/panel/lists.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_number_controls(Workspace& workspace, ColorRequest request, TextEntry& range) {
  const std::size_t current =
      std::ranges::find(color_map_names, workspace.rows().color_map) - color_map_names.begin();
  if (const auto map = choice("map", color_map_names, current)) {
    workspace.change_rows([&](RowState& rows) { rows.color_map = color_map_names.at(*map); });
  }
  const bool holds_times = workspace.rows().coloring->column.time.has_value();
  const std::string example = holds_times ? "2024-01-01, 2024-07-01" : "0, 100";
  const std::string hint = request.range ? "Another range, or nothing for all"
                                         : (holds_times ? "Range: " : "Type a range, such as ") + example;
  text_entry("##range", hint.c_str(), range, [&] {
    if (range.text.empty()) {
      request.range.reset();
    } else if (!request.read_range(range.text) || (request.range_is_in_seconds && !holds_times)) {
      throw Error(fmt::format("Type two rising {}, such as {}.", holds_times ? "times" : "numbers", example));
    } else if (request.scale == ColorScale::logarithmic && request.range.value().low <= 0) {
      throw Error("A logarithmic range must start above 0.");
    }
    range.text.clear();
    color(workspace, request);
  });
}

}  // namespace

void draw_color_section(Workspace& workspace, Forms& forms) {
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
  if (coloring->scale != ColorScale::categories)
    return draw_number_controls(workspace, coloring->request, forms.range);
  if (workspace.rows().hidden.none())
    return paragraph("In the legend, a click hides and a right click isolates.");
  if (choice("hidden", std::array{"Show all categories"}, std::nullopt))
    workspace.change_rows([](RowState& rows) { rows.hidden.reset(); });
}

}  // namespace nearglow
