#include <fmt/core.h>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/describe.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_camera(ViewState& state) {
  Camera camera = *state.camera();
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
  const double first = state.first_stretch()[camera.up.axis];
  float factor = to_float(scale / first);
  if (slider("Vertical scale", factor, 0.1F, 100, fmt::format("{:.3g}×", scale), true)) {
    scale = first * (std::abs(factor - 1) < 0.06F ? 1 : factor);
  }
  if (camera != *state.camera()) state.adjust(camera);
}

void draw_aspect(Viewer& viewer) {
  const glm::dvec2 scale = viewer.state.view().magnification();
  if (const auto aspect =
          choice("aspect", std::array{"Equal aspect", "Free aspect"}, scale.x == scale.y ? 0 : 1)) {
    viewer.state.set_aspect(*aspect == 0 ? Aspect::equal : Aspect::free);
  }
  if (const auto axes = choice("axes", std::array{"Axes", "No axes"}, viewer.shows_axes() ? 0 : 1))
    viewer.state.show_axes = *axes == 0;
}

void draw_axis_columns(Workspace& workspace, const Dataset& dataset) {
  const std::vector<std::string>& names = dataset.table->names();
  constexpr std::array labels{"x", "y", "z"};
  for (std::size_t axis = 0; axis < labels.size(); ++axis) {
    const std::string shown = axis < dataset.axes.size() ? printable(names[dataset.axes[axis]]) : "none";
    const auto column = menu(labels.at(axis), shown, names, {.none = axis == 2 ? "none" : nullptr});
    if (!column) continue;
    std::vector<std::size_t> axes = dataset.axes;
    axes.resize(3, names.size());
    axes[axis] = *column;
    std::erase(axes, names.size());
    if (axes != dataset.axes) workspace.questions.set_axes(axes);
  }
}

}  // namespace

void draw_view_section(Workspace& workspace) {
  Viewer& viewer = workspace.viewer;
  if (const Dataset* dataset = viewer.cloud().dataset()) draw_axis_columns(workspace, *dataset);
  viewer.state.camera() != nullptr ? draw_camera(viewer.state) : draw_aspect(viewer);
}

void draw_look_section(Viewer& viewer) {
  ViewState& state = viewer.state;
  Look& look = state.look;
  float size = state.point_size_px() / state.screen().scale;
  if (slider("Point size", size, 1, 24, fmt::format("{:.1f} px", size), true)) look.point_size = size;
  slider("Fade time", look.fade_seconds, 0, 5, fmt::format("{:.1f} s", look.fade_seconds));
  slider("Resting brightness", look.resting_brightness, 0, 1, fmt::format("{:.2f}", look.resting_brightness));
  if (state.camera() != nullptr)
    slider("Lighting", look.lighting, 0, 3, fmt::format("{:.1f}", look.lighting));
  const auto clicked = choice("view", std::array{"Fit view", "Reset look"}, std::nullopt);
  if (clicked == 0) viewer.apply(Command::fit);
  if (clicked == 1) look = {};
}

}  // namespace nearglow
