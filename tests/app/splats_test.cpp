// Splats on the screen, and drawing them a slice at a time.

#include "tests/app/offscreen_frames.h"

namespace nearglow {
namespace {

using SplatFrames = OffscreenFrames;

/// The mean difference of two pictures' channels, after each is averaged over blocks of 4 by 4 pixels.
double difference(const Image& a, const Image& b) {
  std::vector<glm::ivec4> blocks((a.size.x / 4 + 1) * (a.size.y / 4 + 1));
  for (int pixel = 0; pixel < a.size.x * a.size.y; ++pixel) {
    blocks[pixel / a.size.x / 4 * (a.size.x / 4 + 1) + pixel % a.size.x / 4] +=
        glm::ivec4(a.pixels[pixel]) - glm::ivec4(b.pixels[pixel]);
  }
  double total = 0;
  for (const glm::ivec4 block : blocks) {
    total += std::abs(block.r) + std::abs(block.g) + std::abs(block.b);
  }
  return total / (3.0 * a.size.x * a.size.y);
}

TEST_P(SplatFrames, TheSwitchFromSpritesHardlyChangesTheLook) {
  for (const char* name : {"particles", "clusters3d"}) {
    for (const float size : {1.0F, 4.0F}) {
      show(source_of(SceneChoice{name, 300'000}), {.look = {size}, .form = Form::sprites});
      const Image sprites = frame();
      workspace->view.form = Form::splats;
      EXPECT_LT(difference(frame(), sprites), 3.5) << name << ", size " << size;
      show(source_of(SceneChoice{name, 300'000, 2}), {.look = {size}});
      EXPECT_GT(difference(frame(), sprites), 3.5) << "the measure should tell two seeds apart";
    }
  }
}

TEST_P(SplatFrames, ALonePointAndTheLevelsOfADenseCoreAllShow) {
  std::string csv = "x,y\n-1,0\n";
  for (int row = 0; row < 110'000; ++row) {
    csv += row < 10'000 ? "0,0\n" : "1,0\n";
  }
  show(source_of(csv), {.look = {1}, .form = Form::splats}).fit();
  const Image image = frame();
  const auto green = [&](double x) { return image.at(pixel_of({x, 0, 0})).g; };
  EXPECT_GT(green(-1), green(-0.5) + 35);
  EXPECT_GT(green(0), green(-1) + 10);
  EXPECT_GT(green(1), green(0) + 10);
}

TEST_P(SplatFrames, APausedSceneIsSortedWithNoChangeOfPictureOrPickAndThenRests) {
  for (const char* name : {"particles", "clusters", "uniform3d"}) {
    ViewState& state = show(source_of(SceneChoice{name, 200'000}), {.form = Form::splats, .paused = true},
                            {.interactive = true});
    state.pointer_px = {180.5, 140.5};
    const Image before = frame();
    const Row row = hover().value().row;
    while (workspace->is_animating()) {
      frame();
    }
    EXPECT_EQ(workspace->stats.indexed_share, 1);
    // There and back, so that the picture is drawn again from the tiles.
    state.look.point_size = 9;
    frame();
    state.look.point_size.reset();
    for (frame(); workspace->is_animating();) {
      frame(100);
    }
    EXPECT_TRUE(frame(100).pixels == before.pixels) << name;
    EXPECT_EQ(hover().value().row, row);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, SplatFrames, testing::ValuesIn(default_engines()), EngineTest::case_name);

/// A machine that takes 2 ms a frame, and `whole_seconds` for all of the points.
void record_frame(FrameBudget& budget, double whole_seconds) {
  budget.record(0.002 + whole_seconds * (budget.next().last - budget.next().first) / tile_rows);
}

TEST(FrameBudget, WhileTheViewMovesItSettlesOnWhatFitsTheBudget) {
  for (const double first_guess : {0.001, 10.0}) {
    FrameBudget budget(0.02, first_guess);
    for (int frame = 0; frame < 20; ++frame) {
      budget.restart();
      record_frame(budget, 0.072);
    }
    EXPECT_NEAR(budget.share(), 0.25, 0.04);
  }
}

TEST(FrameBudget, AtRestItDrawsEverySliceOnce) {
  FrameBudget budget(0.02, 0.3);
  unsigned drawn = 0;
  while (!budget.is_complete()) {
    ASSERT_EQ(budget.next().first, drawn);
    ASSERT_GT(budget.next().last, drawn);
    drawn = budget.next().last;
    record_frame(budget, 0.3);
  }
  EXPECT_EQ(drawn, tile_rows);
}

TEST(FrameBudget, AFastMachineOrNoBudgetDrawsAllAtOnce) {
  FrameBudget fast(0.02, 0.005);
  FrameBudget unhurried(HUGE_VAL, 100);
  for (int frame = 0; frame < 3; ++frame) {
    for (FrameBudget* budget : {&fast, &unhurried}) {
      budget->restart();
      EXPECT_TRUE(budget->next() == LodSlice{});
      record_frame(*budget, budget == &fast ? 0.005 : 100);
    }
  }
}

}  // namespace
}  // namespace nearglow
