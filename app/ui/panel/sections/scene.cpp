#include <fmt/core.h>

#include <algorithm>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/lists.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"
#include "scenes/scene_source.h"

namespace nearglow {
namespace {

/// To two digits, so that the slider gives round counts.
Row rounded_count(double count) {
  const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(count)) - 1));
  return static_cast<Row>(std::floor(count / unit) * unit);
}

void draw_count(Workspace& workspace, TextEntry& typed) {
  constexpr std::array<Row, 5> presets{10'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
  constexpr std::array labels{"10k", "1M", "10M", "100M", "1B"};
  const Row count = workspace.cloud().info().rows;

  auto slid = static_cast<float>(count);
  const auto most =
      static_cast<float>(rounded_count(std::max(100.0, static_cast<double>(workspace.most_points()))));
  if (slider("Count", slid, 10, most, format_count(count), true))
    set_count(workspace, rounded_count(slid * 1.001));
  const std::size_t current = std::find(presets.begin(), presets.end(), count) - presets.begin();
  if (const auto preset = choice("presets", labels, current)) set_count(workspace, presets.at(*preset));

  text_entry("##count", "Type a count, such as 2.5M", typed, [&] {
    if (typed.text.empty()) return;
    const Row wanted = parse_count(typed.text).value_or(0);
    if (wanted == 0) throw Error("That is not a count. Try 50000 or 2.5M.");
    set_count(workspace, wanted);
    workspace.cloud().info().rows == wanted ? typed.text.clear() : ImGuiHost::keep_keyboard();
  });
}

void draw_flame(Workspace& workspace, SceneChoice scene) {
  std::vector<std::string> names;
  for (const SharedRecipe& preset : flame_presets()) {
    names.push_back(preset->name());
  }
  if (const auto preset = menu("Preset", scene.flame->name(), names)) {
    scene.flame = flame_presets().at(*preset);
    return set_scene(workspace, scene);
  }
  paragraph("Drag a weight. Each row has the odds of each transform following that one.");
  FlameRecipe::Weights weights = scene.flame->weights();
  // Each row needs a weight above 0.
  const auto has_weight = [](const std::vector<double>& row) { return std::ranges::max(row) > 0; };
  if (number_grid("weights", weights) && std::ranges::all_of(weights, has_weight))
    set_weights(workspace, weights);
}

}  // namespace

void draw_scene_section(Workspace& workspace, Forms& forms) {
  const auto* source = workspace.cloud().as<SceneSource>();
  const std::optional<SceneChoice> scene = source != nullptr ? std::optional(source->choice) : std::nullopt;
  const std::vector<std::string> names = scene_names();
  if (const auto chosen = menu("Kind", scene ? scene->name : "none", names)) {
    SceneChoice next{names[*chosen]};
    // A count that the user has chosen stays.
    next.count = scene && scene->count != scene->default_count() ? scene->count : next.default_count();
    if (scene) next.seed = scene->seed;
    return set_scene(workspace, next);
  }
  if (!scene) return;
  draw_count(workspace, forms.count);
  if (!scene->moves()) return;
  ViewState& view = workspace.view;
  slider("Speed", view.speed, 0.05F, 8, fmt::format("{:.2f}×", view.speed), true);
  if (const auto clicked = choice("motion", std::array{"Play", "Pause"}, view.paused ? 1 : 0))
    view.paused = *clicked == 1;
  if (scene->name == Flame::name) draw_flame(workspace, workspace.cloud().as<SceneSource>()->choice);
}

}  // namespace nearglow
