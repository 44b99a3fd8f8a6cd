#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numeric>

#include "app/workspace/actions.h"
#include "core/search.h"
#include "cpu/cpu_engine.h"
#include "tests/app/offscreen_frames.h"

namespace nearglow {
namespace {

using Frames = OffscreenFrames;
using testing::HasSubstr;

const Point left(-1, 0, 0);
const Point right(1, 0, 0);
constexpr const char* two_points = "x,y\n-1,0\n1,0\n";

TEST_P(Frames, TheGlowFallsLinearlyToTheRestingPicture) {
  ViewState& state = show(source_of(two_points));
  const Image resting = frame(0);
  state.pointer_px = {100, 100};
  const int lit = frame(1).at(pixel_of(left)).r;
  const int rest = resting.at(pixel_of(left)).r;
  ASSERT_GT(lit, rest + 150);

  state.pointer_px.reset();
  frame(50);
  for (const double age : {0.25, 0.5, 0.75}) {
    EXPECT_NEAR(frame(50 + age).at(pixel_of(left)).r, lit + (rest - lit) * age, 2);
    EXPECT_TRUE(workspace->is_animating());
  }
  EXPECT_TRUE(frame(51).pixels == resting.pixels);
  EXPECT_FALSE(workspace->is_animating());
}

TEST_P(Frames, TheRestingBrightnessDimsAllButTheNearestPoint) {
  ViewState& state = show(source_of(two_points));
  state.pointer_px = {100, 100};
  const Image usual = frame();
  state.look.resting_brightness = 0.1F;
  const Image dim = frame();
  EXPECT_LT(dim.at(pixel_of(right)).b, usual.at(pixel_of(right)).b * 0.6);
  EXPECT_EQ(dim.at(pixel_of(left)), usual.at(pixel_of(left)));
}

TEST_P(Frames, ALineLeadsToANearestPointThatIsFarOffScreen) {
  ViewState& state = show(source_of(two_points));
  state.apply(Scrolled{120, state.view_2d().to_px({0.5, 0, 0})});
  state.pointer_px = {100.5, 150.5};
  const Image image = frame();
  EXPECT_EQ(hover().value().row, 1U);
  EXPECT_GT(image.at({390, 150}).r, 120);
  EXPECT_LT(image.at({90, 150}).r, 20);
}

TEST_P(Frames, APointWhoseCentreIsJustOffScreenShowsItsEdge) {
  ViewState& state = show(source_of(two_points));
  state.look.point_size = 20;
  state.apply(Pressed{Button::left, state.view_2d().to_px(left)});
  state.apply(CursorMoved{{-5, 150}});
  const Image image = frame();
  EXPECT_GT(image.at({2, 150}).b, 120);
  EXPECT_LT(image.at({7, 150}).b, 30);
}

TEST_P(Frames, EachFrameOfAMovingSceneLightsThePointNearestInPixels) {
  ViewState& state = show(source_of(SceneChoice{.count = 3000}));
  state.pointer_px = {250.5, 120.5};
  std::vector<Row> rows(3000);
  std::iota(rows.begin(), rows.end(), 0);
  std::set<Row> winners;
  for (int step = 0; step < 30; ++step) {
    const Image image = frame(step * 0.1);
    const std::vector<Point> points = workspace->cloud().points().points_at(rows);
    const auto distance = [&](const Point& point) {
      return glm::distance(state.view_2d().to_px(point), *state.pointer_px);
    };
    const auto nearest = std::ranges::min_element(points, {}, distance);
    ASSERT_EQ(hover().value().row, static_cast<Row>(nearest - points.begin()));
    EXPECT_GT(image.at(pixel_of(*nearest)).r, 250);
    winners.insert(hover()->row);
  }
  EXPECT_GT(winners.size(), 3U);
}

TEST_P(Frames, AFadingLightFollowsItsPoint) {
  ViewState& state = show(source_of(SceneChoice{.count = 20}));
  state.speed = 8;
  state.pointer_px = {250.5, 120.5};
  frame(0);
  const Hover lit = hover().value();
  state.pointer_px.reset();
  frame(0.1);
  const Image image = frame(0.35);
  const Point moved = workspace->cloud().points().position_of(lit.row);
  ASSERT_GT(glm::distance(state.view_2d().to_px(moved), lit.position_px), 8);
  EXPECT_GT(image.at(pixel_of(moved)).r, 170);
}

TEST_P(Frames, CopyingThroughTheHostGivesTheSamePicture) {
  show(source_of(SceneChoice{}));
  const Image usual = frame();
  show(source_of(SceneChoice{}), {}, {.allow_interop = false});
  EXPECT_TRUE(frame().pixels == usual.pixels);
  EXPECT_FALSE(workspace->stats.uses_interop);
}

TEST_P(Frames, ACountTooBigIsRefusedAndTheOldPointsStay) {
  show(source_of(SceneChoice{})).pointer_px = {200, 100};
  set_count(*workspace, 5'000'000'000'000);
  EXPECT_THAT(workspace->messages.error, HasSubstr("40 TB"));
  draw();
  EXPECT_LT(hover().value().row, 10'000U);

  set_count(*workspace, 77);
  set_backend(*workspace, Backend::cpu);
  EXPECT_EQ(workspace->messages.error, "");
  draw();
  EXPECT_LT(hover().value().row, 77U);
}

/// An engine whose driver refuses one step of sharing a buffer.
class FailingInterop final : public Engine {
 public:
  FailingInterop(Engine& real, std::string step) : real_(real), step_(std::move(step)) {}

  Backend backend() const override { return Backend::cuda; }
  std::string device_name() const override { return real_.device_name(); }
  std::uint64_t free_bytes() const override { return real_.free_bytes(); }
  std::unique_ptr<ArrayPoints> load(const Positions& positions,
                                    std::span<const PackedColor> colors) override {
    return real_.load(positions, colors);
  }
  std::unique_ptr<PointSet> load(std::shared_ptr<const PackedSet> packed) override {
    return real_.load(packed);
  }
  std::unique_ptr<NeighbourIndex> index(const Positions& positions, const RowSet* kept,
                                        const ProgressRange& progress) override {
    return real_.index(positions, kept, progress);
  }
  std::unique_ptr<SceneArray> allocate(Row count, int dimensions) override {
    return real_.allocate(count, dimensions);
  }
  std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override {
    if (step_ == "share") throw Error("no share");
    return std::make_unique<Refusing>(step_);
  }

 private:
  struct Refusing final : SharedBuffer {
    explicit Refusing(std::string failing) : step(std::move(failing)) {}
    Canvas map() override {
      if (step == "map") throw Error("no map");
      return {nowhere.data()};
    }
    void unmap() override { throw Error("no unmap"); }

    std::string step;
    std::vector<Sprite> nowhere{1 << 18};
  };

  Engine& real_;
  std::string step_;
};

TEST_P(Frames, InteropThatFailsAtAnyStepFallsBackToCopyingAndSaysWhy) {
  show(source_of(SceneChoice{}));
  const Image usual = frame();
  for (const std::string step : {"share", "map", "unmap"}) {
    FailingInterop failing(*engine, step);
    show(source_of(SceneChoice{}), {}, {}, &failing);
    EXPECT_TRUE(frame().pixels == usual.pixels) << step;
    EXPECT_EQ(workspace->stats.why_no_interop, "no " + step);
    renderer.reset();
    workspace.reset();
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Frames, testing::ValuesIn(default_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
