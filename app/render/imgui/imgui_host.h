#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/ui/window.h"

namespace nearglow {

class Fonts;

/// Dear ImGui: its context, fonts and back ends. What differs between its versions is kept here.
class ImGuiHost {
 public:
  explicit ImGuiHost(const Window& window);
  /// With no window and no input, for a framebuffer of this size.
  explicit ImGuiHost(glm::ivec2 size_px);
  ImGuiHost(const ImGuiHost&) = delete;
  ImGuiHost& operator=(const ImGuiHost&) = delete;
  ~ImGuiHost();

  void begin_frame(float display_scale, std::optional<glm::dvec2> pointer_px);
  /// Draws to the bound framebuffer.
  void end_frame();

  /// A whole frame that no other will follow, so it is repeated if the font lacked some of its characters.
  void draw_once(float display_scale, const std::function<void()>& draw);

  /// Whether it needs frames though no input comes: for new characters, or for a key that is held in a text
  /// box.
  bool is_busy() const;

 private:
  void set_scale(float display_scale, float px_per_unit);
  void hold_quick_keys();

  const Window* window_ = nullptr;
  std::unique_ptr<Fonts> fonts_;
  float display_scale_ = 0;
  std::vector<bool*> held_;  ///< Keys that count as down for this frame alone.
};

/// Any text that may hold a file's characters must pass through here.
void want_characters(std::string_view text);

bool escape_pressed();

}  // namespace nearglow
