#include "app/panel/panel.h"

#include <imgui.h>

#include "app/panel/sections.h"
#include "app/panel/widgets.h"

namespace nearglow {
namespace {

constexpr float card_width = 292;
constexpr float margin = 12;

}  // namespace

float Panel::width_px(float scale) {
  return (card_width + 2 * margin) * scale;
}

void Panel::draw(Workbench& workbench) {
  area_.reset();
  if (workbench.viewer.state.settings.show_panel) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float width = scaled(card_width);
    ImGui::SetNextWindowPos({display.x - scaled(margin) - width, scaled(margin)});
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max(display.y - 2 * scaled(margin), scaled(40))});
    ImGui::Begin("nearglow", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    draw_sections(workbench);

    const double px_per_unit = ImGui::GetIO().DisplayFramebufferScale.x;
    area_ = {glm::dvec2(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y) * px_per_unit,
             glm::dvec2(ImGui::GetWindowWidth(), ImGui::GetWindowHeight()) * px_per_unit};
    ImGui::End();
  }
  host_.end_frame();
}

bool Panel::has_pointer(glm::dvec2 px) const {
  return covers(px) || ImGui::GetIO().WantCaptureMouse;
}

bool Panel::has_keyboard() const {
  return ImGui::GetIO().WantTextInput;
}

bool Panel::is_busy() const {
  return host_.is_key_down();
}

}  // namespace nearglow
