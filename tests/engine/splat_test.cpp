// Every engine's image against one plain loop's, and so against every other engine's.

#include <numeric>

#include "core/camera.h"
#include "tests/support/engines.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

constexpr glm::ivec2 screen_px(97, 61);
/// With a `zoom` below 1 the points crowd into a few pixels, and above 1 most are out of view.
Drawing drawing_of(int dimensions, double zoom) {
  const Area plot_area{{0, 0}, screen_px};
  View view = View::fitting(unit_cube, plot_area);
  view.zoom(zoom, plot_area.centre_px());
  Camera camera;
  camera.set_plot_area(plot_area);
  camera.look_from(Side::oblique);
  camera.fit(unit_cube, std::vector{Point(0), Point(1)});
  camera.zoom(zoom, plot_area.centre_px(), std::nullopt);
  return {dimensions == 2 ? view.projection(screen_px) : camera.projection(screen_px),
          {},
          {2, 0, 1},
          Form::splats};
}

std::uint64_t total_of(const std::vector<Splat>& splats) {
  return std::accumulate(splats.begin(), splats.end(), std::uint64_t{0},
                         [](std::uint64_t sum, Splat splat) { return sum + amount_in(splat); });
}

using Splats = EngineTest;

TEST_P(Splats, StillPointsGiveThePlainImageBeforeAndAfterSorting) {
  constexpr Row count = 40'003;
  std::vector<PackedColor> colors(count);
  std::generate(colors.begin(), colors.end(),
                [random = std::minstd_rand()]() mutable { return rgb_flag | (random() & 0xFFFFFF); });
  for (const Layout layout : all_layouts) {
    for (const Shape shape : {Shape::clusters, Shape::outliers, Shape::gaps}) {
      const TestCloud cloud = shaped_cloud(shape, count, layout, 5);
      for (const std::span<const PackedColor> own :
           {std::span<const PackedColor>(), std::span<const PackedColor>(colors)}) {
        const auto points = engine->load(cloud.positions(), own);
        for (const double zoom : {1.0, 1.0, 0.05, 7.0}) {
          const Drawing drawing = drawing_of(layout.dimensions, zoom);
          ASSERT_TRUE(splats_of(*points, drawing) == plain_splats(cloud.positions(), own, drawing))
              << layout.dimensions << "D, shape " << static_cast<int>(shape) << ", zoom " << zoom;
          points->build_index(unit_cube, HUGE_VAL);
        }
      }
    }
  }
}

TEST_P(Splats, ScatteredPointsGiveThePlainSumsOnAnyScreenHoweverCrowdedSomePixelsAre) {
  constexpr Row count = 600'011;
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit;
  std::vector<Point> places(count);
  std::vector<PackedColor> colors(count);
  for (Row row = 0; row < count; ++row) {
    // One pixel has a tenth of the points, and forty more have enough for their sums to pass 16 bits.
    places[row] = row % 10 == 0   ? Point(0.5, 0.5, 0)
                  : row % 10 == 1 ? Point(0.1 + static_cast<double>(random() % 40) / 50, 0.3, 0)
                                  : Point(unit(random), unit(random), 0);
    colors[row] = rgb_flag | (random() & 0xFFFFFF) | (row % 101 == 0 ? never_drawn : 0);
  }
  const TestCloud cloud(places, {NumberType::float32, 2});
  for (const glm::ivec2 size_px : {glm::ivec2(2561, 1441), {1920, 1080}, {53, 41}}) {
    Drawing drawing{View::fitting(unit_cube, {{0, 0}, size_px}).projection(size_px), {}, {}, Form::sums};
    using Sums = std::vector<std::array<std::uint64_t, 4>>;
    Sums expected(drawing.projection.pixels());
    for (Row row = 0; row < count; ++row) {
      const ScreenPoint spot = drawing.projection(glm::vec2(places[row]));
      if (!is_drawn(colors[row])) continue;
      auto& sums = expected.at(static_cast<int>(spot.y_px) * size_px.x + static_cast<int>(spot.x_px));
      ++sums[0];
      for (int channel = 0; channel < 3; ++channel) {
        sums.at(1 + channel) += channel_of(colors[row], channel);
      }
    }
    Sums sums(expected.size());
    drawing.canvas = {sums.data()};
    engine->load(cloud.positions(), colors)->draw(drawing);
    EXPECT_TRUE(sums == expected) << size_px.x;
    drawing.form = Form::splats;
    EXPECT_TRUE(splats_of(*engine->load(cloud.positions()), drawing) ==
                plain_splats(cloud.positions(), {}, drawing))
        << size_px.x;
  }
}

TEST_P(Splats, CountsAddUpToThePointsInViewAndColoursAreAveraged) {
  const TestCloud cloud({{0.5, 0.5, 0}, {0.5, 0.5, 0}, {0.1, 0.9, 0}, {50, 0, 0}, {NAN, 0, 0}},
                        {NumberType::float32, 2});
  const std::vector<PackedColor> colors{color_from_rgb(200, 0, 10), color_from_rgb(100, 50, 30), rgb_flag,
                                        rgb_flag, rgb_flag};
  const std::vector<Splat> splats = splats_of(*engine->load(cloud.positions(), colors), drawing_of(2, 1));
  EXPECT_EQ(total_of(splats), 3U);
  const Splat middle = splats[30 * screen_px.x + 48];
  EXPECT_EQ(amount_in(middle), 2U);
  EXPECT_EQ(color_in(middle), color_from_rgb(150, 25, 20));
}

TEST_P(Splats, PortionsAddUpToTheWholeImage) {
  for (const int dimensions : {2, 3}) {
    const TestCloud cloud = shaped_cloud(Shape::clusters, 50'100, {NumberType::float32, dimensions}, 6);
    const auto points = engine->load(cloud.positions());
    for (int sorted = 0; sorted < 2; ++sorted) {
      Drawing drawing = drawing_of(dimensions, 0.9);
      std::vector<Splat> splats;
      for (const LodSlice lod : {LodSlice{0, 64}, {64, 72}, {72, 200}, {200, 256}}) {
        drawing.lod = lod;
        splats = splats_of(*points, drawing);
        if (dimensions == 2) {
          EXPECT_NEAR(static_cast<double>(total_of(splats)), 50'100.0 * lod.last / 256, 2000);
        }
      }
      EXPECT_TRUE(splats == plain_splats(cloud.positions(), {}, drawing));
      points->build_index(unit_cube, HUGE_VAL);
    }
  }
}

TEST_P(Splats, OnePassMovesRanksAndSplatsEverySceneAndItLooksTheSamePaused) {
  for (const std::string& name : scene_names()) {
    if (name == Primes::name) continue;
    const SceneChoice choice{name, 70'001};
    const Scene scene = choice.at(2);
    const auto points = engine->allocate(choice.count, choice.dimensions());
    for (const double zoom : {1.0, 0.02}) {
      Drawing drawing = drawing_of(choice.dimensions(), zoom);
      std::vector<Splat> splats(drawing.projection.pixels());
      drawing.canvas = {splats.data()};
      const Metric metric = choice.dimensions() == 2 ? Metric(Distance<float>({{0.4, 0.6, 0}}))
                                                     : ScreenMetric{drawing.projection, {48.5, 30.5}, 1};
      const Candidate best = points->move(scene, {metric, drawing});

      std::vector<Row> rows(choice.count);
      std::iota(rows.begin(), rows.end(), 0);
      const TestCloud moved(points->points_at(rows), {NumberType::float32, choice.dimensions()});
      std::vector<Sprite> sprites(choice.count);
      points->move(scene, {.draw = Drawing{drawing.projection, {sprites.data()}}});
      std::vector<PackedColor> colors;
      for (Row row = 0; row < choice.count && has_colors(scene); ++row) {
        const auto* particles = std::get_if<Particles>(&scene);
        colors.push_back(particles != nullptr ? particles->color(row) : sprites[row].color);
      }
      EXPECT_TRUE(best == plain_answer(moved.positions(), metric)) << name;
      EXPECT_TRUE(splats == plain_splats(moved.positions(), colors, drawing)) << name;

      points->store_colors(scene);
      points->build_index(choice.bounds(), HUGE_VAL);
      EXPECT_TRUE(splats_of(*points, drawing) == splats) << name;
    }
  }
}

TEST_P(Splats, TheSumsOfTwoPartsMergeIntoThePictureOfTheWhole) {
  constexpr Row count = 9001;
  std::vector<PackedColor> colors(count);
  std::ranges::generate(colors, [row = 0U]() mutable { return rgb_flag | (++row * 2'654'435'761U) >> 8; });
  for (const Layout layout : all_layouts) {
    const TestCloud cloud = shaped_cloud(Shape::clusters, count, layout, 3);
    const Drawing whole = drawing_of(layout.dimensions, 0.3);
    with_mode(mode_for(layout.dimensions, AccumulateMode::color), [&](auto mode) {
      using Sums = std::vector<Accumulator<decltype(mode)::value>>;
      const auto sums_of = [&](RowRange part) {
        const auto points = engine->load(cloud.positions().slice(part.first, part.count),
                                         std::span(colors).subspan(part.first, part.count));
        Sums sums(whole.projection.pixels());
        const Drawing drawing{whole.projection, {sums.data()}, {}, Form::sums};
        EXPECT_EQ(points->info().canvas_bytes(drawing), std::span(sums).size_bytes());
        points->draw(drawing);
        return sums;
      };
      Sums sums = sums_of({0, 4000});
      const Sums rest = sums_of({4000, count - 4000});
      std::vector<Splat> merged(sums.size());
      for (std::size_t pixel = 0; pixel < sums.size(); ++pixel) {
        sums[pixel].add(rest[pixel]);
        merged[pixel] = sums[pixel].splat();
      }
      EXPECT_TRUE(merged == plain_splats(cloud.positions(), colors, whole));
    });
  }
}

TEST_P(Splats, AScenesPointsGiveTheSamePictureAndPickWhateverWasCalledBefore) {
  const Palette palette{};
  for (const char* name : {"particles", "primes", "galaxy"}) {
    const SceneChoice choice{name, 9000};
    Drawing drawing = drawing_of(choice.dimensions(), name == Primes::name ? 1e-6 : 0.3);
    const Metric metric = Distance<double>({{0.4, 0.6, 0}});
    ScenePoints fresh(*engine, choice, 2);
    const std::vector<Splat> expected = splats_of(fresh, drawing);
    ASSERT_GT(std::ranges::count_if(expected, [](Splat splat) { return splat != 0; }), 20) << name;

    const RowSet all = RowSet::all_of(choice.count);
    ScenePoints points(*engine, choice, 0);
    const std::vector<std::function<void()>> calls{
        [&] {
          points.set_scene(choice, 1);
          points.position_of(0);
          points.set_scene(choice, 2);
        },
        [&] { points.build_index(choice.bounds(), HUGE_VAL); },
        [&] {
          points.set_style({.palette = palette, .selected = all.words()});
          points.set_style({});
        },
        [&] { splats_of(points, drawing); }};
    std::array order{0, 1, 2, 3};
    do {
      for (const int call : order) {
        calls[call]();
      }
      std::vector<Splat> splats(expected.size());
      drawing.canvas = {splats.data()};
      ASSERT_TRUE(points.pass({metric, drawing}).best == fresh.pick(metric)) << name;
      ASSERT_TRUE(splats == expected) << name;
    } while (std::ranges::next_permutation(order).found);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Splats, testing::ValuesIn(all_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
