// In 3D, what you see is what you pick.

#include <random>

#include "tests/app/offscreen_frames.h"

namespace nearglow {
namespace {

class Seeing : public OffscreenFrames {
 protected:
  /// From the front, so that y is depth.
  ViewState& show_front(std::string_view csv, float point_size, bool orthographic = false) {
    return show(source_of(csv), {.camera = {UpAxis{}, Side::front, 1, orthographic}, .look = {point_size}});
  }

  std::optional<Row> hover_at(glm::ivec2 px) {
    workspace->view.pointer_px = glm::dvec2(px) + 0.5;
    draw();
    return hover() ? std::optional(hover()->row) : std::nullopt;
  }
};

TEST_P(Seeing, ANearPointDrawnOverTheCursorBeatsAFarOneExactlyUnderIt) {
  for (const bool orthographic : {false, true}) {
    ViewState& state = show_front("x,y,z\n0,1,0\n0.02,-1,0\n-1,0,-1\n1,0,1\n", 16, orthographic);
    const glm::ivec2 far_px = pixel_of({0, 1, 0});
    ASSERT_GT(pixel_of({0.02, -1, 0}).x, far_px.x + 1);
    EXPECT_EQ(hover_at(far_px), 1U);
    state.look.point_size = 2;
    EXPECT_EQ(hover_at(far_px), 0U);
  }
}

TEST_P(Seeing, WhereNoPointCoversTheCursorTheNearestCentreInViewWins) {
  ViewState& state = show_front("x,y,z\n-1,5,0\n1,-5,0\n", 2, true);
  EXPECT_EQ(hover_at(pixel_of({-0.1, 0, 0})), 0U);
  EXPECT_EQ(hover_at(pixel_of({0.1, 0, 0})), 1U);

  state.apply(Pressed{Button::right, state.to_px({-1, 5, 0})});
  state.apply(CursorMoved{{-3, 150}});
  EXPECT_EQ(hover_at({0, 150}), 1U);
  state.apply(CursorMoved{{-3000, 150}});
  EXPECT_EQ(hover_at({0, 150}), std::nullopt);
}

TEST_P(Seeing, APointBehindTheCameraNeverWins) {
  ViewState& state = show_front("x,y,z\n0,-10,0\n0.01,10,0\n-0.01,10,0\n0,10,0.01\n0,10,-0.01\n", 4);
  const glm::ivec2 centre_px = size_px / 2;
  EXPECT_EQ(hover_at(centre_px), 0U);
  state.apply(Scrolled{15, glm::dvec2(size_px) / 2.0}, Point(0, 10, 0));
  EXPECT_GT(hover_at(centre_px), 0U);
}

TEST_P(Seeing, EveryDrawnPixelPicksThePointWhoseColourItHas) {
  // Each row's colour tells its number, in steps that survive the display's rounding.
  constexpr int count = 300;
  std::string csv = "x,y,z\n";
  std::minstd_rand random(3);
  for (int row = 0; row < count; ++row) {
    csv += fmt::format("{},{},{}\n", random() % 20, random() % 5, random() % 20);
  }
  Dataset dataset = dataset_of(csv);
  dataset.colors = Buffer<PackedColor>(count, "colours");
  for (int row = 0; row < count; ++row) {
    dataset.colors[row] = color_from_rgb(static_cast<std::uint8_t>(40 + 10 * (row % 20)),
                                         static_cast<std::uint8_t>(40 + 10 * (row / 20)), 200);
  }
  const auto shared = std::make_shared<FileSource>(std::move(dataset), "points.csv");

  for (const auto& [form, orthographic] :
       {std::pair(Form::sprites, false), {Form::sprites, true}, {Form::splats, false}}) {
    ViewState& state = show(
        shared, {.camera = {.side = Side::front, .orthographic = orthographic}, .look = {23}, .form = form});
    state.look.lighting = 0;
    const Image image = frame();
    int drawn = 0;
    for (glm::ivec2 px(0, 0); px.y < size_px.y;
         px = {(px.x + 37) % size_px.x, px.y + (px.x + 37) / size_px.x}) {
      const Image::Pixel pixel = image.at(px);
      const Candidate best =
          workspace->cloud().points().pick(ScreenMetric{state.projection(), glm::vec2(px) + 0.5F, 11.5F});
      ASSERT_EQ(pixel.b > 100, best.key < ScreenMetric::beside) << px.x << ", " << px.y;
      if (pixel.b <= 100) continue;
      const auto digit = [&](int channel) { return std::lround((channel * 200.0 / pixel.b - 40) / 10); };
      const Row seen = digit(pixel.r) + 20 * digit(pixel.g);
      // Of points at exactly the same depth, splats may show any.
      const ScreenMetric screen_metric{state.projection(), glm::vec2(px) + 0.5F, 11.5F};
      ASSERT_EQ(screen_metric(glm::vec3(point_at(shared->dataset.points.positions(), seen))), best.key)
          << px.x << ", " << px.y;
      ASSERT_TRUE(form == Form::splats || seen == best.row) << px.x << ", " << px.y;
      ++drawn;
    }
    EXPECT_GT(drawn, 500);
  }
}

TEST_P(Seeing, LightingDarkensWhatLiesJustBehindAnEdge) {
  std::string csv = "x,y,z\n";
  for (int cell = 0; cell < 60 * 60; ++cell) {
    csv += fmt::format("{},{},{}\n", cell % 60, cell % 60 < 30 ? 0 : 20, cell / 60);
  }
  show_front(csv, 7, true);
  const Image image = frame();
  const glm::ivec2 edge = pixel_of({29, 0, 30}) + glm::ivec2(5, 0);
  EXPECT_LT(image.at(edge).g, 0.7 * image.at(edge + glm::ivec2(30, 0)).g);
  EXPECT_EQ(image.at(edge - glm::ivec2(30, 0)), image.at(edge + glm::ivec2(30, 0)));
}

INSTANTIATE_TEST_SUITE_P(Engines, Seeing, testing::ValuesIn(default_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
