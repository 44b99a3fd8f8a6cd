#pragma once

#include <glm/vec2.hpp>
#include <variant>

/// What the user does, free of any window library. Places are in framebuffer pixels.
namespace nearglow {

enum class Button { left, middle, right };

enum class Command { fit, pause, zoom_in, zoom_out, toggle_panel, quit };

struct CursorMoved {
  glm::dvec2 px;
};

struct Pressed {
  Button button;
  glm::dvec2 px;
};

struct Released {
  Button button;
};

struct Scrolled {
  double notches;  ///< Away from the user is positive.
  glm::dvec2 px;
};

using Input = std::variant<CursorMoved, Pressed, Released, Scrolled, Command>;

/// The centre of the pixel under a pointer at `position`, which is in the window's own units. Those are not
/// pixels on Wayland and macOS.
glm::dvec2 pixel_under(glm::dvec2 position, glm::ivec2 window_size, glm::ivec2 framebuffer_px);

}  // namespace nearglow
