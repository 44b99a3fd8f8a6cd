#include <fmt/core.h>

#include <cmath>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Gives the controls that `draw` makes a part of the line, and goes on to their right.
void in_column(const char* id, float width, const std::function<void()>& draw) {
  ImGui::BeginChild(id, {width, ImGui::GetFrameHeight()}, {},
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  draw();
  ImGui::EndChild();
  ImGui::SameLine(0, scaled(6));
}

void draw_scrubber(Timeline& timeline) {
  const Trajectory::Count count = timeline.count();
  const FrameInfo& shown = timeline.shown().info();
  const std::string text =
      fmt::format("{}{}{} / {}{}", shown.label, shown.label.empty() ? "" : "     ",
                  format_count(shown.number), format_count(count.frames - 1), count.is_final ? "" : "…");
  auto position = static_cast<float>(timeline.position());
  if (slider("Frame", position, 0, std::max(1.0F, static_cast<float>(count.frames - 1)), text))
    timeline.seek(std::llround(position));
}

void draw_speed(Playback& playback, std::size_t frames) {
  auto fps = static_cast<float>(playback.fps_for(frames));
  if (!slider("Speed", fps, 1, 240, fmt::format("{:g} fps", playback.fps_for(frames)), true)) return;
  // Rates that divide a display's play evenly.
  constexpr std::array even_rates{1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 20.0, 30.0, 60.0, 120.0, 240.0};
  playback.fps =
      std::ranges::min(even_rates, {}, [&](double rate) { return std::abs(std::log(rate / fps)); });
}

}  // namespace

Area draw_timeline_bar(Workspace& workspace) {
  const Viewport& viewport = workspace.view.viewport();
  Playback& playback = workspace.view.playback;
  const float margin_px = scaled(12);
  const bool is_beside_panel = viewport.picture().size_px.x < viewport.size_px.x;
  const float width = to_float(viewport.picture().size_px.x) - (is_beside_panel ? 1.0F : 2.0F) * margin_px;
  const Area area{{margin_px, viewport.picture().size_px.y + scaled(4)},
                  {width, viewport.timeline_px - scaled(16)}};
  ImGui::SetNextWindowPos({margin_px, to_float(area.corner_px.y)});
  ImGui::SetNextWindowSize({width, to_float(area.size_px.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                      {scaled(8), std::floor((to_float(area.size_px.y) - ImGui::GetFrameHeight()) / 2)});
  ImGui::Begin("timeline", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();

  const bool has_room = width > scaled(620);
  in_column("play", scaled(62), [&] {
    if (choice("play", std::array{playback.plays ? "Pause" : "Play"}, std::nullopt))
      toggle_playing(workspace);
  });
  in_column("step", scaled(60), [&] {
    if (const auto clicked = choice("step", std::array{"<", ">"}, std::nullopt))
      step_frame(workspace, *clicked == 0 ? -1 : 1);
  });
  in_column("frame", std::max(scaled(40), ImGui::GetContentRegionAvail().x - scaled(has_room ? 202 : 0)),
            [&] { draw_scrubber(*workspace.timeline()); });
  if (has_room) {
    in_column("speed", scaled(136), [&] { draw_speed(playback, workspace.timeline()->count().frames); });
    in_column("loop", scaled(54), [&] {
      if (choice("loop", std::array{"Loop"}, playback.loops ? 0 : 1)) playback.loops = !playback.loops;
    });
  }
  ImGui::End();
  return area;
}

void draw_following(Workspace& workspace) {
  Playback& playback = workspace.view.playback;
  if (const std::size_t absent = workspace.rows().absent_pins.size(); absent > 0)
    paragraph("This frame lacks " + counted(absent, "pinned point") + ".");
  const float half = (ImGui::GetContentRegionAvail().x - scaled(6)) / 2;
  in_column("trail", half, [&] {
    if (choice("trail", std::array{"Trail"}, playback.trail_frames > 0 ? 0 : 1)) toggle_trail(workspace);
  });
  if (choice("follow", std::array{"Follow"}, playback.follows ? 0 : 1)) toggle_follow(workspace);
  if (auto frames = static_cast<float>(playback.trail_frames);
      frames > 0 && slider("Trail length", frames, 1, 1000, counted(playback.trail_frames, "frame"), true))
    playback.trail_frames = std::lround(frames);
}

}  // namespace nearglow
