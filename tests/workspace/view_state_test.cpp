#include "app/workspace/view_state.h"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

namespace nearglow {
namespace {

ViewState showing(const Bounds& robust_bounds, const Bounds& all) {
  ViewState state;
  state.show({all, robust_bounds}, View());
  state.resize({{1000, 600}, 1, 300});
  return state;
}

const Bounds square{{0, 0, 0}, {1, 1, 0}, 100};

TEST(ViewState, TheRobustBoundsAreFramedBesideThePanelWithYUpwards) {
  const ViewState state = showing(square, {{0, 0, 0}, {1000, 1, 0}, 100});
  EXPECT_LT(glm::distance(state.view_2d().to_px({0.5, 0.5, 0}), {350, 300}), 1e-9);
  EXPECT_LT(glm::distance(state.view_2d().to_px({1, 1, 0}), {626, 24}), 1e-9);
}

TEST(ViewState, FittingAgainTakesInTheOutliers) {
  ViewState state = showing(square, {{0, 0, 0}, {20, 1, 0}, 100});
  const View robust_bounds = state.view_2d();
  state.fit();
  EXPECT_TRUE(state.viewport().plot_area().contains(state.view_2d().to_px({20, 1, 0})));
  state.fit();
  EXPECT_TRUE(state.view_2d() == robust_bounds);
}

TEST(ViewState, AnyBoundsGiveAUsableView) {
  for (const Bounds& bounds :
       {Bounds{{3, 7, 0}, {3, 7, 0}, 1}, Bounds{{2, 0, 0}, {2, 8, 0}, 2},
        Bounds{{-1.7e308, 0, 0}, {1.7e308, 1, 0}, 2}, Bounds{{0, 0, 0}, {1e-320, 0, 0}, 2},
        Bounds{{1.7e9, 0, 0}, {1.7e9 + 1e-6, 40, 0}, 2}}) {
    const ViewState state = showing(bounds, bounds);
    EXPECT_TRUE((Area{{0, 0}, {1000, 600}}).contains(state.view_2d().to_px(bounds.min))) << bounds.max.x;
    EXPECT_TRUE((Area{{0, 0}, {1000, 600}}).contains(state.view_2d().to_px(bounds.max))) << bounds.max.x;
  }
}

TEST(ViewState, ThePointUnderTheCursorStaysThereThroughAnyZoom) {
  const Bounds map{{5e6, 4e5, 0}, {5e6 + 100, 4e5 + 100, 0}, 100};
  ViewState state = showing(map, map);
  const Point point(5e6 + 12.34, 4e5 + 56.78, 0);
  for (const double notches : {1, -1}) {
    for (int turn = 0; turn < 500; ++turn) {
      const glm::dvec2 px = state.view_2d().to_px(point);
      state.apply(Scrolled{notches, px});
      ASSERT_LT(glm::distance(state.view_2d().to_px(point), px), 1e-6);
      const ScreenPoint spot = state.projection()(glm::dvec2(point));
      ASSERT_LT(glm::distance(glm::dvec2(spot.x_px, spot.y_px), px), 1e-3);
    }
  }
}

TEST(ViewState, OnlyTheButtonThatStartedADragEndsIt) {
  ViewState state = showing(square, square);
  const glm::dvec2 before = state.view_2d().to_px({0, 0, 0});
  for (const Input& input :
       std::vector<Input>{CursorMoved{{5, 5}}, Pressed{Button::left, {10, 10}}, Released{Button::right},
                          CursorMoved{{-20, 50}}, Released{Button::left}, CursorMoved{{400, 400}}}) {
    state.apply(input);
  }
  EXPECT_EQ(state.view_2d().to_px({0, 0, 0}), before + glm::dvec2(-30, 40));
}

TEST(ViewState, AMovedViewKeepsItsScaleThroughAResizeAndAnEmptyFramebuffer) {
  ViewState state = showing(square, square);
  state.apply(Scrolled{3, {100, 100}});
  const View moved = state.view_2d();
  state.resize({{0, 0}, 1, 300});
  EXPECT_TRUE(state.view_2d() == moved);
  state.resize({{1200, 700}, 1, 300});
  EXPECT_EQ(state.view_2d().magnification(), moved.magnification());
  EXPECT_LT(glm::distance(state.view_2d().to_data({600, 350}), moved.to_data({500, 300})), 1e-12);
}

TEST(ViewState, SceneTimeFollowsSpeedAndPause) {
  ViewState state;
  state.speed = 2;
  state.pass_time(0.125);
  state.paused = true;
  state.pass_time(0.125);
  EXPECT_EQ(state.scene_seconds, 0.25);
}

}  // namespace
}  // namespace nearglow
