#include <fmt/core.h>

#include "app/ui/panel/lists.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

void draw_camera(ViewState& view) {
  Camera camera = *view.camera();
  if (const auto side = choice("side", std::array{"Top", "Front", "Side", "Oblique"}, std::nullopt)) {
    camera.look_from(std::array{Side::top, Side::front, Side::side, Side::oblique}.at(*side));
  }
  if (const auto lens =
          choice("lens", std::array{"Perspective", "Orthographic"}, camera.perspective ? 0 : 1)) {
    camera.perspective = *lens == 0;
  }
  if (const auto up = choice("up", std::array{"X up", "Y up", "Z up", "Flip"}, camera.up.axis)) {
    camera.up = *up == 3 ? UpAxis{camera.up.axis, !camera.up.reversed} : UpAxis{static_cast<int>(*up)};
  }
  // The slider spans a factor of a thousand around the scale that the data was opened with.
  double& scale = camera.stretch[camera.up.axis];
  const double first = view.first_stretch()[camera.up.axis];
  float factor = to_float(scale / first);
  if (slider("Vertical scale", factor, 0.1F, 100, fmt::format("{:.3g}×", scale), true)) {
    scale = first * (std::abs(factor - 1) < 0.06F ? 1 : factor);
  }
  if (camera != *view.camera()) view.adjust(camera);
}

void draw_aspect(Workspace& workspace) {
  const glm::dvec2 scale = workspace.view.view_2d().magnification();
  if (const auto aspect =
          choice("aspect", std::array{"Equal aspect", "Free aspect"}, scale.x == scale.y ? 0 : 1)) {
    workspace.view.set_aspect(*aspect == 0 ? Aspect::equal : Aspect::free);
  }
}

void draw_axis_columns(Workspace& workspace) {
  const std::vector<std::string>& names = workspace.cloud().info().columns;
  const std::vector<std::size_t>& current = workspace.cloud().info().records.axes;
  constexpr std::array labels{"x", "y", "z"};
  for (std::size_t axis = 0; axis < labels.size(); ++axis) {
    const std::string shown = axis < current.size() ? printable(names[current[axis]]) : "none";
    const auto column = menu(labels.at(axis), shown, names, {.none = axis == 2 ? "none" : nullptr});
    if (!column) continue;
    std::vector<std::size_t> axes = current;
    axes.resize(3, names.size());
    axes[axis] = *column;
    std::erase(axes, names.size());
    if (axes != current) set_axes(workspace, axes);
  }
}

}  // namespace

void draw_positions_menu(Workspace& workspace) {
  const auto* file = workspace.cloud().as<FileSource>();
  if (file == nullptr) return;
  const Dataset& dataset = file->dataset;
  std::vector<DatasetChoice> choices = dataset.choices;
  std::erase_if(choices, [](const DatasetChoice& choice) { return choice.axes.empty(); });
  if (choices.size() < 2) return;
  std::vector<std::string> names(choices.size());
  std::ranges::transform(choices, names.begin(), &DatasetChoice::name);
  const auto current = std::ranges::find(choices, dataset.axes, &DatasetChoice::axes);
  const auto chosen =
      menu("Positions", current != choices.end() ? printable(current->name) : "other columns", names);
  if (chosen && choices[*chosen].axes != dataset.axes) set_axes(workspace, choices[*chosen].axes);
}

void draw_view_section(Workspace& workspace) {
  if (workspace.cloud().as<FileSource>() != nullptr) draw_axis_columns(workspace);
  workspace.view.camera() != nullptr ? draw_camera(workspace.view) : draw_aspect(workspace);
  if (const auto axes = choice("axes", std::array{"Axes", "No axes"}, workspace.shows_axes() ? 0 : 1))
    workspace.view.show_axes = *axes == 0;
}

void draw_look_section(Workspace& workspace) {
  ViewState& view = workspace.view;
  Look& look = view.look;
  float size = view.point_size_px() / view.viewport().scale;
  if (slider("Point size", size, 1, 24, fmt::format("{:.1f} px", size), true)) look.point_size = size;
  slider("Fade time", look.fade_seconds, 0, 5, fmt::format("{:.1f} s", look.fade_seconds));
  slider("Resting brightness", look.resting_brightness, 0, 1, fmt::format("{:.2f}", look.resting_brightness));
  if (view.camera() != nullptr) slider("Lighting", look.lighting, 0, 3, fmt::format("{:.1f}", look.lighting));
  const auto clicked = choice("view", std::array{"Fit view", "Reset look"}, std::nullopt);
  if (clicked == 0) workspace.handle(Command::fit);
  if (clicked == 1) look = {};
}

}  // namespace nearglow
