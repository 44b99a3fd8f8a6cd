#include <fmt/core.h>

#include "app/ui/panel/lists.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_number_controls(Workspace& workspace, ColorRequest request, TextEntry& range) {
  const std::vector<std::string> maps(color_map_names.begin(), color_map_names.end());
  if (const auto map = menu("Map", workspace.rows().color_map, maps))
    workspace.change_rows([&](RowState& rows) { rows.color_map = maps.at(*map); });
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

void draw_overlap(Workspace& workspace) {
  const RowState& rows = workspace.rows();
  const Overlap now = rows.overlap.value_or(rows.overlap_in_use);
  std::optional<Overlap> chosen;
  paragraph("Where points overlap, show");
  if (workspace.view.camera() == nullptr) {
    if (const auto clicked =
            choice("overlap", std::array{"Mean", "Highest", "One point"}, static_cast<std::size_t>(now)))
      chosen = static_cast<Overlap>(*clicked);
  } else if (const auto clicked =
                 choice("overlap", std::array{"Front-most", "Highest"}, now == Overlap::max ? 1 : 0)) {
    chosen = *clicked == 1 ? Overlap::max : Overlap::top;
  }
  if (chosen) workspace.change_rows([&](RowState& next) { next.overlap = chosen; });
}

void draw_palette_entry(Workspace& workspace, TextEntry& entry) {
  text_entry("##palette", "Recolour: NAME=#RRGGBB", entry, [&] {
    ChosenColors typed;
    if (!read_chosen_colors(entry.text, typed))
      throw Error("Type a category and a colour, as in ground=#A0522D.");
    for (const ChosenColor& chosen : typed) {
      if (category_named(*workspace.rows().coloring, chosen.name) == nullptr)
        throw Error("There is no category " + excerpt(chosen.name) + ".");
    }
    workspace.change_rows([&](RowState& rows) {
      read_chosen_colors(entry.text, rows.chosen_colors, rows.coloring->request.column);
    });
    entry.text.clear();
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
  draw_overlap(workspace);
  if (coloring->scale != ColorScale::categories)
    return draw_number_controls(workspace, coloring->request, forms.range);
  draw_palette_entry(workspace, forms.palette);
  if (workspace.rows().hidden.none())
    return paragraph("In the legend, a click hides, a right click isolates and Ctrl+click selects.");
  if (choice("hidden", std::array{"Show all categories"}, std::nullopt))
    workspace.change_rows([](RowState& rows) { rows.hidden.reset(); });
}

}  // namespace nearglow
