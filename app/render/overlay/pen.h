#pragma once

#include "app/render/imgui/text_width.h"
#include "app/render/imgui/theme.h"
#include "core/color.h"
#include "core/view.h"

namespace nearglow {

ImU32 faded(ImU32 color, double alpha);

/// Draws over the points and under the panel, in the framebuffer's pixels. Only within an ImGui frame.
class Pen {
 public:
  explicit Pen(double scale) : scale_(scale) {}

  /// A size at display scale 1, in pixels.
  double px(double size) const { return size * scale_; }
  double width_px(std::string_view text) const { return width_of(text); }
  std::string fitted(std::string_view text, double room_px) const {
    return shortened(text, to_float(room_px + 0.5));
  }

  /// `anchor` is the place in the text's box that lies on `at_px`, from (0, 0) at its top left to (1, 1).
  void text(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const;
  void text_upwards(glm::dvec2 centre_px, ImU32 color, std::string_view text) const;

  /// With an edge in the ground's colour, so that it can be read over points.
  void outlined_text(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const;

  /// In the larger font, cut short to fit `room_px`.
  void title(glm::dvec2 centre_px, double room_px, std::string_view text) const;

  /// Text in a rounded box.
  void chip(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const;

  /// Roundings, widths and radii are at display scale 1.
  void box(const Area& area, ImU32 color, double rounding = 0) const;
  void card(const Area& area) const;
  void line(glm::dvec2 from_px, glm::dvec2 to_px, ImU32 color, double width = 1) const;
  /// With such an edge too.
  void outlined_line(glm::dvec2 from_px, glm::dvec2 to_px, ImU32 color, double width = 1.4) const;
  void ring(glm::dvec2 centre_px, double radius, ImU32 color, double width) const;

 private:
  static ImVec2 place(glm::dvec2 at_px) { return {to_float(at_px.x), to_float(at_px.y)}; }
  float length(double size) const { return static_cast<float>(px(size)); }

  ImDrawList* list_ = ImGui::GetBackgroundDrawList();
  double scale_;
};

}  // namespace nearglow
