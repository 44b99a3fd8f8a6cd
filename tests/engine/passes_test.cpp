// Moving, drawing and fetching points.

#include <gmock/gmock.h>

#include <numeric>

#include "core/error.h"
#include "core/search.h"
#include "tests/support/cloud.h"
#include "tests/support/engines.h"

namespace nearglow {
namespace {

std::vector<Point> gather_all(PointSet& points) {
  std::vector<Row> rows(points.info().count);
  std::iota(rows.begin(), rows.end(), 0);
  return points.points_at(rows);
}

class Passes : public EngineTest {
 protected:
  std::vector<Point> scene_points(const SceneChoice& choice, double seconds) {
    ScenePoints points(*engine, choice, seconds);
    return gather_all(points);
  }

  /// 100 pixels to the unit, with the origin at (300, 200) and y upwards.
  const Projection projection{{{-3, 2, 0}, {100, -100, 100}}, {600, 400}};
};

TEST_P(Passes, GatherGivesTheRowsAskedForInTheirOrder) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(40'000, layout);
    std::vector<Row> rows(20'000);
    std::generate(rows.begin(), rows.end(), [row = Row{0}]() mutable { return row = (row + 7919) % 40'000; });
    const std::vector<Point> points = engine->load(cloud.positions())->points_at(rows);
    ASSERT_EQ(points.size(), rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      ASSERT_EQ(points[i], point_at(cloud.positions(), rows[i]));
    }
  }
}

TEST_P(Passes, GatherGivesAnyRangeOfRowsWithOrWithoutAnIndex) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(20'000, layout);
    const auto points = engine->load(cloud.positions());
    for (const double seconds : {0.0, HUGE_VAL, 0.0}) {
      for (const RowRange range : {RowRange{0, 20'000}, {4095, 4099}, {19'999, 1}, {7, 0}}) {
        const PointArray part = points->gather(range);
        ASSERT_EQ(part.positions().count, range.count);
        for (Row i = 0; i < range.count; ++i) {
          ASSERT_EQ(point_at(part.positions(), i), point_at(cloud.positions(), range.first + i));
        }
      }
      points->build_index({Point(1.0), Point(2.0), 2}, seconds);
    }
  }
}

TEST_P(Passes, SpritesLandOnTheirPixelsAndMissingPointsFarOff) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud({{1, 1, 0}, {NAN, 0, 0}, {-0.5, 0, 0}, {0, HUGE_VAL, 0}}, layout);
    std::vector<Sprite> sprites(4);
    const std::vector<PackedColor> colors(4, 77);
    engine->load(cloud.positions(), colors)->draw({projection, {sprites.data()}});
    const auto at = [](float x, float y) { return testing::FieldsAre(x, y, 0.0F, 77U); };
    EXPECT_THAT(sprites, testing::ElementsAre(at(400, 100), at(far_off_px, far_off_px), at(250, 200),
                                              at(far_off_px, far_off_px)));
  }
}

TEST_P(Passes, OnePassMovesRanksAndDrawsTheSamePositions) {
  for (const Row count : {1, 1000, 70'001}) {
    const auto points = engine->allocate(count, 2);
    std::vector<Sprite> sprites(count);
    const Distance<float> metric({{0.3, -0.2, 0}});
    const Candidate best =
        points->move(SceneChoice{.count = count}.at(3), {metric, Drawing{projection, {sprites.data()}}});

    const std::vector<Point> moved = gather_all(*points);
    const TestCloud copy(moved, {NumberType::float32, 2});
    EXPECT_TRUE(best == plain_scan(TypedPositions<float, 2>{copy.positions()}, metric));
    for (Row row = 0; row < count; ++row) {
      const ScreenPoint spot = projection(glm::vec2(moved[row]));
      ASSERT_EQ(glm::vec2(sprites[row].x_px, sprites[row].y_px), glm::vec2(spot.x_px, spot.y_px));
    }
  }
}

TEST_P(Passes, ASceneRepeatsForItsSeedAndTime) {
  const std::vector<Point> points = scene_points({.seed = 5}, 2.5);
  EXPECT_EQ(points, scene_points({.seed = 5}, 2.5));
  EXPECT_NE(points, scene_points({.seed = 6}, 2.5));
  EXPECT_NE(points, scene_points({.seed = 5}, 2.6));
}

TEST_P(Passes, ParticlesDriftSmoothlyWithinTheirExtentEvenAfterAMonth) {
  const SceneChoice choice;
  for (const double seconds : {0.0, 41.0, 30 * 24 * 3600.0}) {
    const std::vector<Point> before = scene_points(choice, seconds);
    const std::vector<Point> after = scene_points(choice, seconds + 1.0 / 60);
    Bounds bounds;
    double total = 0;
    for (Row row = 0; row < choice.count; ++row) {
      bounds.add(before[row]);
      total += distance_between(before[row], after[row]);
      ASSERT_LT(distance_between(before[row], after[row]), 0.05);
    }
    EXPECT_GT(total / static_cast<double>(choice.count), 0.001);
    EXPECT_EQ(bounds.points, choice.count);
    EXPECT_EQ(glm::min(bounds.min, choice.bounds().min), choice.bounds().min);
    EXPECT_EQ(glm::max(bounds.max, choice.bounds().max), choice.bounds().max);
  }
}

TEST_P(Passes, ACountTooBigIsRefusedWithItsSizeAndOtherPointsStillWork) {
  const TestCloud cloud({{5, 5, 0}, {1, 1, 0}}, {NumberType::float32, 2});
  const auto points = engine->load(cloud.positions());
  EXPECT_THAT([&] { return engine->allocate(5'000'000'000'000, 2); },
              testing::ThrowsMessage<OutOfMemory>(testing::HasSubstr("would take 40 TB")));
  EXPECT_THROW(engine->allocate(Row{1} << 61, 2), OutOfMemory);
  EXPECT_EQ(Search({}).run(*points), 1U);
}

INSTANTIATE_TEST_SUITE_P(Engines, Passes, testing::ValuesIn(all_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
