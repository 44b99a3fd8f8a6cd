#pragma once

#include <optional>

#include "app/window.h"

namespace nearglow {

/// Dear ImGui on a window: its context, fonts and back ends. What differs between its versions is kept here.
class ImGuiHost {
 public:
  explicit ImGuiHost(const Window& window);
  ImGuiHost(const ImGuiHost&) = delete;
  ImGuiHost& operator=(const ImGuiHost&) = delete;
  ~ImGuiHost();

  void begin_frame(float display_scale, std::optional<glm::dvec2> pointer_px);
  void end_frame();

  /// Whether a key is held in a text box, where ImGui repeats it from frame to frame.
  bool is_key_down() const;

 private:
  void set_scale(float display_scale, float px_per_unit);

  float display_scale_ = 0;
};

bool escape_pressed();

}  // namespace nearglow
