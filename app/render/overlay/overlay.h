#pragma once

#include "app/render/overlay/legend.h"

namespace nearglow {

/// All that is written over the points, in the window and in pictures alike.
class Overlay {
 public:
  Legend legend;

  static bool has_anything_for(const Viewer& viewer);

  /// Within an ImGui frame, after the viewer's. `notice` is a line for the user.
  void draw(const Viewer& viewer, std::string_view notice,
            std::optional<glm::dvec2> pointer_px = std::nullopt);
};

}  // namespace nearglow
