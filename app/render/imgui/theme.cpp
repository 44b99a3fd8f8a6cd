#include "app/render/imgui/theme.h"

#include <algorithm>
#include <initializer_list>

namespace nearglow {

namespace {

bool is_light() {
  return rgb_of(theme::ground).g > 0.5F;
}

}  // namespace

void use_theme(Theme wanted) {
  const auto either = [&](ImU32 dark, ImU32 light) { return wanted == Theme::light ? light : dark; };
  theme::text = either(IM_COL32(224, 229, 240, 255), IM_COL32(24, 28, 38, 255));
  theme::faint = either(IM_COL32(136, 146, 168, 255), IM_COL32(92, 100, 118, 255));
  theme::glow = either(IM_COL32(255, 190, 102, 255), IM_COL32(168, 84, 0, 255));
  theme::cool = either(IM_COL32(96, 176, 240, 255), IM_COL32(20, 104, 190, 255));
  theme::alarm = either(IM_COL32(255, 138, 128, 255), IM_COL32(196, 36, 30, 255));
  theme::pin = either(IM_COL32(255, 255, 255, 255), IM_COL32(0, 0, 0, 255));
  theme::ground = either(IM_COL32(9, 11, 17, 255), IM_COL32(255, 255, 255, 255));
  theme::dimmed = either(IM_COL32(44, 48, 61, 255), IM_COL32(226, 228, 233, 255));
  theme::card = either(IM_COL32(19, 23, 34, 255), IM_COL32(246, 247, 250, 255));
  theme::well = either(IM_COL32(32, 38, 54, 255), IM_COL32(228, 231, 238, 255));
  theme::hovered = either(IM_COL32(43, 51, 72, 255), IM_COL32(206, 211, 222, 255));
  theme::chosen = either(IM_COL32(46, 78, 118, 255), IM_COL32(170, 202, 242, 255));
}

glm::vec3 rgb_of(ImU32 color) {
  const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(color);
  return {parts.x, parts.y, parts.z};
}

ImU32 visible_on_ground(PackedColor color) {
  glm::vec3 rgb = glm::vec3(channel_of(color, 0), channel_of(color, 1), channel_of(color, 2)) / 255.0F;
  const glm::vec3 off = is_light() ? 1.0F - rgb : rgb;
  const float step = palette_lift.x * std::max(1 - std::max({off.r, off.g, off.b}) / palette_lift.y, 0.0F);
  rgb += is_light() ? -step : step;
  return ImGui::ColorConvertFloat4ToU32({rgb.r, rgb.g, rgb.b, 1});
}

void apply_theme(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {14, 12};
  style.WindowRounding = 10;
  style.PopupRounding = 6;
  style.FramePadding = {8, 4};
  style.FrameRounding = 5;
  style.GrabRounding = 4;
  style.GrabMinSize = 4;
  style.ItemSpacing = {6, 5};
  style.ScrollbarSize = 8;
  style.ScaleAllSizes(scale);

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
      style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    }
  };
  paint(theme::text, {ImGuiCol_Text});
#if IMGUI_VERSION_NUM >= 19200
  paint(theme::text, {ImGuiCol_InputTextCursor});
#endif
  paint(theme::faint, {ImGuiCol_TextDisabled});
  paint(theme::card, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(theme::well, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator});
  paint(theme::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
  paint(theme::chosen,
        {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
         ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive, ImGuiCol_PlotHistogram});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  ImGui::GetStyle() = style;
}

}  // namespace nearglow
