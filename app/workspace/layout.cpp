#include "app/workspace/layout.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"

namespace nearglow {
namespace {

/// On the generous side. The layout comes before the first frame, when no font is loaded yet.
double likely_width(std::string_view text) {
  constexpr char32_t first_wide = 0x2E80;
  double width = 0;
  while (!text.empty()) {
    const char32_t code = take_character(text).value_or(0);
    const bool is_narrow =
        code < 128 && std::isupper(static_cast<int>(code)) == 0 && code != 'm' && code != 'w';
    width += code >= first_wide ? 16 : is_narrow ? 8 : 11;
  }
  return width;
}

struct LegendStrip {
  double width = 0;
  int columns = 1;
};

/// `room` is the picture's size less the title and the axes. All is at display scale 1.
LegendStrip legend_strip(const Workspace& workspace, glm::dvec2 room) {
  if (!workspace.view.figure.shows_legend) return {};
  const Coloring* coloring = workspace.rows().coloring.get();
  if (coloring == nullptr) return {workspace.shows_heights() ? 170.0 : 0};

  // A line also has a swatch and a count.
  double line_width = likely_width(coloring->request.column) + 20;
  for (const Category& category : coloring->categories) {
    line_width =
        std::max(line_width, likely_width(category.label) + likely_width(format_count(category.count)) + 46);
  }
  constexpr double margins = 24;
  const double most_width = std::max(LegendLayout::least_width, 0.45 * room.x);
  const double lines =
      std::floor((room.y - LegendLayout::height_beside_lines) / LegendLayout::least_line_height);
  const double columns = std::max(
      1.0, std::min(std::ceil(static_cast<double>(coloring->categories.size()) / std::max(lines, 1.0)),
                    std::floor((most_width - margins) / line_width)));
  return {std::clamp(columns * line_width + margins, LegendLayout::least_width, most_width),
          static_cast<int>(columns)};
}

}  // namespace

Viewport layout_of(const Workspace& workspace, glm::ivec2 size_px, float scale) {
  Viewport viewport{size_px, scale, workspace.ui.show_panel ? panel_strip_width * scale : 0};
  if (const float strip_px = std::round(timeline_strip_height * scale);
      workspace.ui.show_panel && workspace.timeline() != nullptr &&
      size_px.y > 2 * static_cast<int>(strip_px))
    viewport.timeline_px = strip_px;
  const glm::dvec2 room = viewport.picture().size_px / double{scale};
  const auto has_room = [&](glm::dvec2 least) { return room.x >= least.x && room.y >= least.y; };
  if (!workspace.view.figure.title.empty() && has_room(Viewport::least_for_title))
    viewport.title_px = std::round(44 * scale);
  if (workspace.shows_axes() && workspace.view.camera() == nullptr && has_room(Viewport::least_for_axes))
    viewport.gutter_px = glm::round(glm::vec2(72, 46) * scale);
  if (has_room(Viewport::least_for_legend)) {
    const LegendStrip legend = legend_strip(workspace, viewport.plot_area().size_px / double{scale});
    viewport.legend_px = std::round(to_float(legend.width) * scale);
    viewport.legend_columns = legend.columns;
  }
  return viewport;
}

}  // namespace nearglow
