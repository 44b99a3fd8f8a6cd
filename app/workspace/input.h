#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <variant>

/// What the user does, free of any window library. Places are in framebuffer pixels.
namespace nearglow {

/// Numbered as in GLFW and ImGui.
enum class Button { left, right, middle };

enum class Command {
  fit,
  pause,
  next_frame,
  previous_frame,
  toggle_trail,
  toggle_follow,
  zoom_in,
  zoom_out,
  view_top,
  view_front,
  view_side,
  toggle_perspective,
  toggle_panel,
  toggle_axes,
  toggle_tooltip,
  help,
  pin,
  copy_record,
  find,
  next_match,
  filter,
  next_color,
  previous_color,
  lasso,
  box,
  select_all,
  invert_selection,
  selection_only,
  annotate,
  section,
  section_forward,
  section_back,
  undo,
  redo,
  cancel,
  export_rows,
  save,
  save_as,
  screenshot,
  copy_window_command,
  copy_render_command,
  open,
  quit
};

struct CursorMoved {
  glm::dvec2 px;
};

struct CursorLeft {};

struct Pressed {
  Button button;
  glm::dvec2 px;
  bool with_shift = false;
  bool again = false;         ///< The second press of a double click.
  bool with_control = false;  ///< Or with Alt, which some desktops keep for themselves.
};

struct Released {
  Button button;
  bool is_cancelled = false;  ///< The pointer was lost, so this ends no click or outline.
};

struct Scrolled {
  double notches;  ///< Away from the user is positive.
  glm::dvec2 px;
  double sideways = 0;
};

/// A key that types nothing, such as "Enter" or "Left", or a lower-case Latin letter with Control.
struct KeyPressed {
  std::string name;
  bool with_control = false;
  bool with_shift = false;
  bool is_repeat = false;
};

struct Typed {
  char32_t character;
  /// What the key types on a US keyboard, if a shortcut should go by that: for every key of a layout that is
  /// not Latin, and for the digits, which need Shift on some layouts. Otherwise 0.
  char us_character = 0;
};

struct Dropped {
  std::vector<std::string> paths;
};

using Input =
    std::variant<CursorMoved, CursorLeft, Pressed, Released, Scrolled, KeyPressed, Typed, Dropped, Command>;

}  // namespace nearglow
