#include "app/ui/key_map.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"

namespace nearglow {
namespace {

void draw_lines(const char* id, std::span<const Binding> lines) {
  const float line_height = ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild(id, {scaled(290), line_height * static_cast<float>(lines.size())}, {},
                    ImGuiWindowFlags_NoInputs);
  for (const Binding& line : lines) {
    line.shown.empty() ? paragraph(line.help, theme::glow) : fact(line.shown, line.help);
  }
  ImGui::EndChild();
}

}  // namespace

void draw_help(const Viewport& viewport) {
  std::vector<Binding> lines;
  std::ranges::copy_if(key_map(), std::back_inserter(lines),
                       [](const Binding& line) { return !line.help.empty(); });
  const glm::vec2 centre = viewport.picture().centre_px();
  ImGui::SetNextWindowPos({std::max(centre.x, scaled(325)), centre.y}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("Keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
  const std::size_t left = std::ranges::find(lines, "Inspect", &Binding::help) - lines.begin();
  draw_lines("left", std::span(lines).first(left));
  ImGui::SameLine(0, scaled(32));
  draw_lines("right", std::span(lines).subspan(left));
  ImGui::End();
}

}  // namespace nearglow
