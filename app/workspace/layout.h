#pragma once

#include "app/workspace/workspace.h"

namespace nearglow {

/// The legend's sizes, at display scale 1.
struct LegendLayout {
  static constexpr double least_width = 196;
  static constexpr double least_line_height = 17;
  static constexpr double line_height = 20;
  static constexpr double height_beside_lines = 64;  ///< Its heading and its margins.
};

/// Divides a framebuffer between the panel, the title, the axes, the legend and the points.
Viewport layout_of(const Workspace& workspace, glm::ivec2 size_px, float scale);

}  // namespace nearglow
