#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"

namespace nearglow {
namespace {

/// With no keys, a heading.
struct Line {
  std::string_view keys;
  std::string_view meaning;
};

constexpr std::array<Line, 18> looking{{{"", "Move"},
                                        {"Drag", "pan; in 3D, orbit"},
                                        {"Right drag", "pan"},
                                        {"Wheel, + and -", "zoom"},
                                        {"F", "fit; again for the strays"},
                                        {"Double click", "set the 3D pivot"},
                                        {"1, 2, 3", "top, front, side"},
                                        {"P", "perspective"},
                                        {"Space", "pause"},
                                        {"", "Show"},
                                        {"[ and ]", "colour by another column"},
                                        {"Click in legend", "hide; right click isolates"},
                                        {"A", "axes"},
                                        {"T", "tooltip"},
                                        {"H", "panel"},
                                        {"?", "these keys"},
                                        {"O", "open a file"},
                                        {"Q", "quit"}}};

constexpr std::array<Line, 18> asking{{{"", "Ask"},
                                       {"Click or M", "pin; two pins measure"},
                                       {"/", "find text"},
                                       {"N", "next match"},
                                       {"W", "filter"},
                                       {"", "Select"},
                                       {"L, B", "lasso, box"},
                                       {"Shift, Ctrl", "add, subtract"},
                                       {"Ctrl+A", "all"},
                                       {"I", "invert"},
                                       {"Z", "undo"},
                                       {"Esc", "end tool, selection, pins"},
                                       {"", "Keep"},
                                       {"C", "copy the record"},
                                       {"E", "export rows"},
                                       {"S", "save a screenshot"},
                                       {"Y", "copy the window's command"},
                                       {"R", "copy a render command"}}};

void draw_lines(const char* id, std::span<const Line> lines) {
  const float line_height = ImGui::GetTextLineHeightWithSpacing();
  ImGui::BeginChild(id, {scaled(290), line_height * static_cast<float>(lines.size())}, {},
                    ImGuiWindowFlags_NoInputs);
  for (const Line& line : lines) {
    line.keys.empty() ? paragraph(line.meaning, theme::glow) : fact(line.keys, line.meaning);
  }
  ImGui::EndChild();
}

}  // namespace

void draw_help(const Viewport& screen) {
  const glm::vec2 centre = glm::vec2(screen.picture().centre_px()) / ImGui::GetIO().DisplayFramebufferScale.x;
  ImGui::SetNextWindowPos({std::max(centre.x, scaled(325)), centre.y}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("Keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
  draw_lines("looking", looking);
  ImGui::SameLine(0, scaled(32));
  draw_lines("asking", asking);
  ImGui::End();
}

}  // namespace nearglow
