#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "app/workspace/view_spec.h"
#include "app/workspace/view_state.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

/// A patch of ground in map coordinates, where float32 would be half a metre out.
const Bounds site{{515'368, 4'918'340, 2322}, {515'401, 4'918'381, 2338}, 1000};
const Point rock(515'380.123, 4'918'350.456, 2330.789);
const glm::dvec2 middle(500, 300);

ViewState looking_at_site(bool perspective = true) {
  Camera camera;
  camera.perspective = perspective;
  camera.look_from(Side::oblique);
  ViewState state;
  state.show({site, site}, camera);
  state.resize({{1000, 600}});
  return state;
}

void drag(ViewState& state, Pressed press, glm::dvec2 step_px) {
  for (const Input& input :
       std::vector<Input>{press, CursorMoved{press.px + step_px}, Released{press.button}}) {
    state.apply(input);
  }
}

TEST(Camera, EverySideFitsTheRobustBounds) {
  for (const auto& [side, perspective] : {std::pair(Side::oblique, true),
                                          {Side::oblique, false},
                                          {Side::top, true},
                                          {Side::front, true},
                                          {Side::side, true}}) {
    ViewState state = looking_at_site();
    state.look_from(side);
    if (!perspective) state.toggle_perspective();
    for (const Point& corner : {site.min, site.max, Point(site.min.x, site.max.y, site.min.z)}) {
      EXPECT_TRUE(state.viewport().plot_area().contains(state.to_px(corner)));
    }
  }
}

TEST(Camera, TopFrontAndSideViewsAreNotMirrored) {
  ViewState state = looking_at_site(false);
  const auto heading = [&](const Point& step) {
    return glm::round(glm::normalize(state.to_px(rock + step) - state.to_px(rock)));
  };
  state.look_from(Side::top);
  EXPECT_EQ(heading({1, 0, 0}), glm::dvec2(1, 0));
  EXPECT_EQ(heading({0, 1, 0}), glm::dvec2(0, -1));
  state.look_from(Side::front);
  EXPECT_EQ(heading({1, 0, 0}), glm::dvec2(1, 0));
  EXPECT_EQ(heading({0, 0, 1}), glm::dvec2(0, -1));
  state.look_from(Side::side);
  EXPECT_EQ(heading({0, 1, 0}), glm::dvec2(1, 0));

  for (int choice = 0; choice < 6; ++choice) {
    Camera camera = *state.camera();
    camera.up = {choice / 2, choice % 2 == 1};
    state.adjust(camera);
    EXPECT_EQ(heading(camera.up.vector()), glm::dvec2(0, -1));
  }
}

TEST(Camera, OrbitingKeepsThePivotAndPanningMovesItWithTheMouse) {
  ViewState state = looking_at_site();
  const glm::dvec2 before = state.to_px(rock);
  drag(state, {Button::left, {100, 100}}, {150, 40});
  EXPECT_LT(glm::distance(state.to_px(site.centre()), middle), 1e-6);
  EXPECT_GT(glm::distance(state.to_px(rock), before), 20);

  drag(state, {Button::right, {100, 100}}, {30, -20});
  drag(state, {.button = Button::left, .px = {100, 100}, .with_shift = true}, {5, 5});
  EXPECT_LT(glm::distance(state.to_px(site.centre()), middle + glm::dvec2(35, -15)), 1e-6);
}

TEST(Camera, ZoomingTowardAPointKeepsItOnItsPixelAndNeverPassesIt) {
  for (const bool perspective : {true, false}) {
    ViewState state = looking_at_site(perspective);
    const glm::dvec2 px = state.to_px(rock);
    // To where a pixel is a few micrometres.
    for (int notch = 0; notch < 45; ++notch) {
      state.apply(Scrolled{1, px}, rock);
      const ScreenPoint spot = state.projection()(rock);
      ASSERT_LT(glm::distance(glm::dvec2(spot.x_px, spot.y_px), px), 0.01) << notch;
      ASSERT_TRUE(state.projection().in_view(spot));
    }
    EXPECT_GT(state.camera()->magnification(), 1e5);
  }
}

TEST(Camera, ADoubleClickMakesItsPointThePivot) {
  ViewState state = looking_at_site();
  state.apply(Pressed{.button = Button::left, .px = state.to_px(rock), .again = true}, rock);
  drag(state, {Button::left, {100, 100}}, {200, 90});
  EXPECT_LT(glm::distance(state.to_px(rock), middle), 1e-6);
}

Point stretch_of(const char* csv, const CameraSpec& spec = {}) {
  const SharedSource source = source_of(csv);
  const Bounds bounds = source->info().bounds.value();
  return first_camera(source->info(), {bounds, bounds}, spec).stretch;
}

TEST(FirstCamera, AMeshHasYUp) {
  for (const auto& [text, up] : {std::pair("v 0 0 0\nv 1 2 1\n", 1), {"x,y,z\n0,0,0\n1,2,1\n", 2}}) {
    const SharedSource source = source_of(text);
    const Bounds bounds = source->info().bounds.value();
    EXPECT_EQ(first_camera(source->info(), {bounds, bounds}, {}).up.axis, up);
  }
}

TEST(FirstCamera, TheVerticalScaleIsSetOnlyWhenTheUnitsDiffer) {
  EXPECT_EQ(stretch_of("x,y,z\n0,0,0\n1000,600,20\n"), Point(1));
  EXPECT_EQ(stretch_of("x,y,z\n0,0,0\n1,1,30\n"), Point(1));
  EXPECT_EQ(stretch_of("x,y,z\n0,0,5\n1,1,5\n"), Point(1));

  const Point degrees = stretch_of("x,y,z\n-94.68,60,39\n-94.67,60.01,139\n");
  EXPECT_NEAR(degrees.x, 0.5, 0.001);
  EXPECT_NEAR(1 / degrees.z, 111'320, 1);

  EXPECT_NEAR(stretch_of("x,y,z\n0,0,0\n1,1,1e6\n").z, 0.4e-6, 1e-12);
  EXPECT_EQ(stretch_of("x,y,z\n0,0,0\n1,1,1e6\n", {.vertical_scale = 3}).z, 3);
}

}  // namespace
}  // namespace nearglow
