#pragma once

#include <imgui.h>

#include <cfloat>
#include <functional>
#include <memory>

#include "app/workspace/view_state.h"
#include "core/stopwatch.h"

namespace nearglow {

class Fonts;

/// Something on screen that can be clicked, so that a test or a script can find it by its label.
struct Control {
  std::string label;
  glm::ivec2 centre_px;

  bool operator==(const Control&) const = default;
};

/// Dear ImGui: its context, fonts, input and OpenGL back end. It works in framebuffer pixels. What differs
/// between its versions is kept here. There may be several, but ImGui's state is global, so one thread at a
/// time may use any of them.
class ImGuiHost {
 public:
  ImGuiHost();
  ImGuiHost(const ImGuiHost&) = delete;
  ImGuiHost& operator=(const ImGuiHost&) = delete;
  ~ImGuiHost();

  /// For text boxes.
  std::function<std::string()> read_clipboard;
  std::function<void(const std::string&)> write_clipboard;

  /// ImGui looks at the keys and buttons once a frame, so each press or release needs a frame of its own. An
  /// input that it is not ready for must wait for a later frame, with all that follow.
  bool is_ready_for(const Input& input) const;
  void feed(const Input& input);

  /// Draws to the bound framebuffer what `draw` gives ImGui.
  void draw_frame(const Viewport& viewport, const std::function<void()>& draw);

  /// The same for a frame that no other will follow, so it is repeated if the font lacked some of its
  /// characters.
  void draw_still(const Viewport& viewport, const std::function<void()>& draw);

  /// Whether it needs another frame to show new characters or to move the keyboard.
  bool is_busy() const;

  /// The controls that the last frame drew.
  const std::vector<Control>& controls() const { return controls_; }

  /// These are for use within a frame. Any text that may hold a file's characters must pass through
  /// want_characters.
  static void want_characters(std::string_view text);
  static ImFont* title_font();
  static void add_control(std::string_view label, glm::dvec2 centre_px);
  static bool key_pressed(std::string_view name);

  /// Makes input wait for as many frames as it takes to move the keyboard to a text box.
  static void await_focus();
  /// ImGui never sees Enter. The key ends the typing at release_keyboard_after_enter(), unless
  /// keep_keyboard() was called in the same frame, so that rejected text can be corrected.
  static void keep_keyboard();
  static void release_keyboard_after_enter();
  static void release_keyboard();

 private:
  void hand_over_input();
  void begin_frame(const Viewport& viewport);
  void end_frame();

  std::unique_ptr<Fonts> fonts_;
  ImGuiContext* context_;
  float scale_ = 0;
  ImU32 ground_ = 0;  ///< Of the theme that ImGui's style has.
  Stopwatch since_frame_;
  std::vector<Control> controls_;
  std::string pasted_;

  // The input for the coming frame.
  glm::vec2 pointer_px_{-FLT_MAX};
  glm::vec2 wheel_{0};
  std::array<bool, 3> buttons_down_{};
  KeyPressed key_;        ///< Its modifiers last as long as a drag.
  bool had_key_ = false;  ///< In the last frame.
  bool keeps_keyboard_ = false;
  int frames_to_focus_ = 0;
  bool has_text_ = false;
  bool has_click_ = false;
};

}  // namespace nearglow
