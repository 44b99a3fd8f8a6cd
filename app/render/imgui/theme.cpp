#include "app/render/imgui/theme.h"

#include <initializer_list>

namespace nearglow {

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
