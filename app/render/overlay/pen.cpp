#include "app/render/overlay/pen.h"

#include <cfloat>
#include <glm/trigonometric.hpp>

#include "app/render/imgui/imgui_host.h"

namespace nearglow {

ImU32 faded(ImU32 color, double alpha) {
  return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * alpha) << IM_COL32_A_SHIFT;
}

void Pen::text(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const {
  ImGuiHost::want_characters(text);
  const glm::dvec2 corner_px = glm::round(at_px - anchor * glm::dvec2(width_px(text), px(font_size)));
  list_->AddText(place(corner_px), color, text.data(), text.data() + text.size());
}

void Pen::text_upwards(glm::dvec2 centre_px, ImU32 color, std::string_view text) const {
  // It is written across the top of the screen, where none of it is clipped, and then rotated into place.
  const int first = list_->VtxBuffer.Size;
  this->text({0, 0}, {0, 0}, color, text);
  const ImVec2 start = place(glm::round(centre_px + glm::dvec2(-px(font_size), width_px(text)) / 2.0));
  for (int i = first; i < list_->VtxBuffer.Size; ++i) {
    ImVec2& corner = list_->VtxBuffer[i].pos;
    corner = {start.x + corner.y, start.y - corner.x};
  }
}

void Pen::outlined_text(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const {
  constexpr int ways = 8;
  for (int way = 0; way < ways; ++way) {
    const double angle = glm::radians(360.0 * way / ways);
    this->text(at_px + px(1.4) * glm::dvec2(std::cos(angle), std::sin(angle)), anchor, theme::ground, text);
  }
  this->text(at_px, anchor, color, text);
}

void Pen::title(glm::dvec2 centre_px, double room_px, std::string_view text) const {
  ImGuiHost::want_characters(text);
  ImFont* font = ImGuiHost::title_font();
  const float size_px = std::round(length(title_font_size));
  const std::string shown = fitted(text, room_px * font_size / title_font_size);
  const ImVec2 extent = font->CalcTextSizeA(size_px, FLT_MAX, 0, shown.data(), shown.data() + shown.size());
  list_->AddText(font, size_px, place(glm::round(centre_px - glm::dvec2(extent.x, extent.y) / 2.0)),
                 theme::text, shown.data(), shown.data() + shown.size());
}

void Pen::chip(glm::dvec2 at_px, glm::dvec2 anchor, ImU32 color, std::string_view text) const {
  const glm::dvec2 size_px(width_px(text) + px(14), px(font_size + 7));
  const Area area{glm::round(at_px - anchor * size_px), size_px};
  card(area);
  this->text(area.centre_px(), {0.5, 0.5}, color, text);
}

void Pen::box(const Area& area, ImU32 color, double rounding) const {
  list_->AddRectFilled(place(area.corner_px), place(area.corner_px + area.size_px), color, length(rounding));
}

void Pen::card(const Area& area) const {
  box(area, faded(theme::card, 0.94), 6);
  list_->AddRect(place(area.corner_px), place(area.corner_px + area.size_px), theme::hovered, length(6), 0,
                 length(1));
}

void Pen::line(glm::dvec2 from_px, glm::dvec2 to_px, ImU32 color, double width) const {
  const std::array ends{place(from_px), place(to_px)};
  list_->AddPolyline(ends.data(), 2, color, 0, length(width));
}

void Pen::outlined_line(glm::dvec2 from_px, glm::dvec2 to_px, ImU32 color, double width) const {
  line(from_px, to_px, faded(theme::ground, 0.65), width + 2.3);
  line(from_px, to_px, color, width);
}

void Pen::ring(glm::dvec2 centre_px, double radius, ImU32 color, double width) const {
  list_->AddCircle(place(centre_px), length(radius), color, 32, length(width));
}

}  // namespace nearglow
