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
  // News is shown even if the user has hidden the panel.
  if (workbench.viewer.state.show_panel || workbench.loading() != nullptr || !workbench.refusal.empty()) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float width = scaled(card_width);
    ImGui::SetNextWindowPos({display.x - scaled(margin) - width, scaled(margin)});
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max(display.y - 2 * scaled(margin), scaled(40))});
    ImGui::Begin("nearglow", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    draw_sections(workbench, [&] { browse(workbench); });

    const double px_per_unit = ImGui::GetIO().DisplayFramebufferScale.x;
    area_ = {glm::dvec2(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y) * px_per_unit,
             glm::dvec2(ImGui::GetWindowWidth(), ImGui::GetWindowHeight()) * px_per_unit};
    ImGui::End();
  }
  if (const auto path = browser_.draw()) workbench.open(*path);
  host_.end_frame();
}

void Panel::browse(const Workbench& workbench) {
  const Dataset* dataset = workbench.viewer.subject().dataset();
  browser_.open(dataset != nullptr ? dataset->name : "");
}

bool Panel::has_pointer(glm::dvec2 px) const {
  return covers(px) || ImGui::GetIO().WantCaptureMouse;
}

bool Panel::has_keyboard() const {
  return browser_.is_open() || ImGui::GetIO().WantTextInput;
}

bool Panel::is_busy() const {
  return host_.is_key_down();
}

}  // namespace nearglow
