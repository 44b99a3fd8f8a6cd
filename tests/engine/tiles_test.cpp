// Tiles change no answer.

#include <climits>
#include <numeric>
#include <set>
#include <utility>

#include "core/camera.h"
#include "core/neighbours.h"
#include "core/search.h"
#include "tests/support/engines.h"
#include "tests/support/property.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

constexpr Layout flat{NumberType::float32, 2};

class Tiles : public EngineTest {
 protected:
  /// A cloud of RapidCheck's choosing, loaded and sorted.
  struct Sorted {
    double size;
    double corner;
    TestCloud cloud;
    std::unique_ptr<PointSet> points;

    Point place() const {
      const auto along = [](double reach) {
        return 0.5 + reach * *rc::gen::resize(100, rc::gen::inRange(-8, 9)) / 8;
      };
      const double reach = *rc::gen::element(0.0, 0.5, 0.5, 0.617, 30.0, 1e7);
      Point place = corner + size * Point(along(reach), along(reach), along(reach));
      if (cloud.positions().dimensions == 2) place.z = 0;
      return place;
    }
  };

  Sorted any_sorted(Layout layout) {
    const double size = *rc::gen::element(1.0, 1.0, 1e-18, 1e15);
    const double corner = size * *rc::gen::element(0.0, -0.5, 5e4);
    const Row count = *rc::gen::weightedOneOf<Row>(
        {{1, rc::gen::inRange<Row>(1, 600)}, {3, rc::gen::inRange<Row>(1, 40'000)}});
    Sorted sorted{size, corner,
                  shaped_cloud(*rc::gen::elementOf(all_shapes), count, layout,
                               *rc::gen::arbitrary<unsigned>(), size, corner)};
    sorted.points = engine->load(sorted.cloud.positions());
    // In the background only some chunks are sorted yet. Wrong bounds make poor tiles, which must still be
    // right.
    const Bounds robust_bounds =
        *rc::gen::element(Bounds{Point(corner), Point(corner + size), 2},
                          Bounds{Point(corner), Point(corner + size), 2}, Bounds{Point(7), Point(7), 1});
    sorted.points->build_index(robust_bounds, *rc::gen::element(HUGE_VAL, HUGE_VAL, 0.0));
    return sorted;
  }
};

TEST_P(Tiles, GiveTheWholeScansRowForAnyDistance) {
  expect_property([&] {
    const Layout layout = *rc::gen::elementOf(all_layouts);
    const Sorted sorted = any_sorted(layout);
    for (int query = 0; query < 6; ++query) {
      const Probe probe{sorted.place(), *rc::gen::element(Point(1), Point(1), Point(-1, 0.01, 0.3))};
      const bool narrow = layout.type == NumberType::float32 && query % 2 == 0;
      const Metric metric = narrow ? Metric(Distance<float>(probe)) : Distance<double>(probe);
      RC_ASSERT(sorted.points->pick(metric) == plain_answer(sorted.cloud.positions(), metric));
    }
  });
}

TEST_P(Tiles, GiveTheWholeScansRowForAnyCamera) {
  expect_property([&] {
    const Sorted sorted = any_sorted({*rc::gen::element(NumberType::float32, NumberType::float64), 3});
    const Bounds robust_bounds{Point(sorted.corner), Point(sorted.corner + sorted.size), 2};
    Camera camera;
    camera.set_plot_area({{0, 0}, {400, 300}});
    camera.perspective = *rc::gen::arbitrary<bool>();
    camera.look_from(*rc::gen::element(Side::oblique, Side::top, Side::front));
    camera.fit(robust_bounds, std::vector{robust_bounds.min, robust_bounds.max});
    for (int query = 0; query < 6; ++query) {
      const glm::vec2 cursor_px(*rc::gen::resize(100, rc::gen::inRange(-50, 450)),
                                *rc::gen::resize(100, rc::gen::inRange(0, 300)));
      const ScreenMetric screen_metric{camera.projection({400, 300}), cursor_px + 0.5F,
                                       *rc::gen::element(0.5F, 1.0F, 3.3F, 12.0F)};
      RC_ASSERT(sorted.points->pick(screen_metric) == plain_answer(sorted.cloud.positions(), screen_metric));
      // Soon the camera is inside the cloud, with tiles across its near plane.
      camera.zoom(*rc::gen::element(1.0, 2.5, 9.0), {200, 150}, std::nullopt);
    }
  });
}

TEST_P(Tiles, GiveEveryNeighbourAndNoOther) {
  const auto property = [&] {
    const Sorted sorted = any_sorted(*rc::gen::elementOf(all_layouts));
    const Positions positions = sorted.cloud.positions();
    const Point place = sorted.place();
    const std::vector<Candidate> order = plain_order(positions, Distance<double>({place}));
    const std::size_t k = std::min<std::size_t>(*rc::gen::element(1, 2, 17, 3000), order.size());
    RC_PRE(k > 0U);

    std::vector<std::pair<double, Row>> expected(order.size());
    std::ranges::transform(order, expected.begin(), [&](Candidate one) {
      return std::pair(distance_between(point_at(positions, one.row), place), one.row);
    });
    std::ranges::sort(expected);
    const std::vector<Neighbour> nearest = nearest_points(*sorted.points, place, k);
    RC_ASSERT(std::ranges::equal(nearest, std::span(expected).first(k), {},
                                 [](const Neighbour& one) { return std::pair(one.distance, one.row); }));

    const double radius = nearest.back().distance;
    const auto is_within = [&](Candidate one) {
      return distance_between(point_at(positions, one.row), place) <= radius;
    };
    RC_ASSERT(std::ssize(neighbours_within(*sorted.points, place, radius)) ==
              std::ranges::count_if(order, is_within));
  };
  expect_property(property, 80);
}

TEST_P(Tiles, NeighboursAreRightWhereSquaresLeaveFloat64) {
  const TestCloud cloud({{3e200, 0, 0}, {2e-200, 0, 0}, {1e200, 0, 0}, {1e-200, 0, 0}, {0, 0, 0}, {1, 0, 0}},
                        {NumberType::float64, 2});
  const auto points = engine->load(cloud.positions());
  const std::vector<Row> order{4, 3, 1, 5, 2, 0};
  for (std::size_t k = 1; k <= order.size(); ++k) {
    const std::vector<Neighbour> nearest = nearest_neighbours(*points, Point(0.0), k);
    EXPECT_TRUE(std::ranges::equal(nearest, std::span(order).first(k), {}, &Neighbour::row)) << k;
  }
}

TEST_P(Tiles, CanBeDroppedWithNoChangeOfRowsOrFilter) {
  const TestCloud cloud = shaped_cloud(Shape::clusters, 20'001, {NumberType::float64, 3}, 1);
  const auto points = engine->load(cloud.positions());
  RowSet kept(20'001);
  kept.add(777);
  const Palette palette{};
  points->set_style({.palette = palette, .kept = kept.words()});
  points->build_index(bounds_of(cloud.positions()), HUGE_VAL);
  EXPECT_TRUE(points->drop_index());
  points->build_index(bounds_of(cloud.positions()), HUGE_VAL);
  EXPECT_FALSE(points->drop_index());
  EXPECT_EQ(points->pick(Distance<double>(Probe{})).row, 777U);
  const PointArray all = points->gather(RowRange{0, 20'001});
  for (Row row = 0; row < 20'001; ++row) {
    ASSERT_EQ(point_at(all.positions(), row), point_at(cloud.positions(), row));
  }
}

TEST_P(Tiles, EveryRowKeepsItsNumberAndItsPosition) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud = shaped_cloud(Shape::clusters, 20'001, layout, 1);
    const auto points = engine->load(cloud.positions());
    std::vector<Row> rows(20'001);
    std::iota(rows.begin(), rows.end(), 0);
    for (const double seconds : {0.0, HUGE_VAL}) {
      points->build_index(unit_cube, seconds);
      const std::vector<Point> found = points->points_at(rows);
      for (const Row row : rows) {
        ASSERT_EQ(found[row], point_at(cloud.positions(), row));
      }
    }
  }
}

TEST_P(Tiles, SortingInTheBackgroundEndsAndSearchesAreRightThroughout) {
  // With small chunks this is many launches, each with a 64-bit base, as for billions of rows.
  TestCloud cloud = shaped_cloud(Shape::uniform, 600'001, flat, 2);
  cloud.set(600'000, {5, 5, 0});
  const auto points = engine->load(cloud.positions());
  const Distance<float> middle({{0.5, 0.5, 0}});
  const Candidate expected = plain_answer(cloud.positions(), middle);
  for (double share = 0; share < 1;) {
    points->build_index(unit_cube, 0);
    const double before = std::exchange(share, points->info().indexed_share);
    ASSERT_GE(share, before);
    ASSERT_TRUE(points->pick(middle) == expected);
    ASSERT_EQ(Search({{6, 6, 0}}).run(*points), 600'000U);
  }
}

TEST_P(Tiles, RowsColoursAndCountsHoldAtEveryStepOfSortingAndAfterUndoingIt) {
  // With small chunks: two full volumes, one of five chunks, and a part of a chunk.
  constexpr Row count = 37 * 4096 + 1001;
  const TestCloud cloud = shaped_cloud(Shape::uniform, count, flat, 3);
  std::vector<PackedColor> colors(count);
  std::vector<Row> rows;
  for (Row row = 0; row < count; ++row) {
    colors[row] = rgb_flag | static_cast<PackedColor>(row * 101 % (1 << 24));
    if (row % 499 == 0) rows.push_back(row);
  }
  // So few pixels that tiles come to lie within one, or within two by two. Some cross the screen's edges.
  const Drawing drawing{{{{0.01, 0.01, 0}, Point(9.3)}, {9, 8}}, {}, {}, Form::splats};
  const Drawing fine{{{{0, 0, 0}, Point(600)}, {600, 600}}, {}, {}, Form::splats};
  const RowRange across_volumes{60'000, 80'000};

  for (const std::span<const PackedColor> own : {std::span<const PackedColor>(), {colors}}) {
    const std::vector<Splat> picture = plain_splats(cloud.positions(), own, drawing);
    const auto expect_same = [&](PointSet& points) {
      ASSERT_EQ(splats_of(points, drawing), picture);
      ASSERT_TRUE(std::ranges::equal(points.points_at(rows), rows, {}, {},
                                     [&](Row row) { return point_at(cloud.positions(), row); }));
      const PointArray range = points.gather(across_volumes);
      for (Row i = 0; i < across_volumes.count; ++i) {
        ASSERT_EQ(point_at(range.positions(), i), point_at(cloud.positions(), across_volumes.first + i));
      }
    };
    for (const int most_steps : {5, 45, INT_MAX}) {
      const auto points = engine->load(cloud.positions(), own);
      int steps = 0;
      for (; steps < most_steps && points->info().indexed_share < 1; ++steps) {
        points->build_index(unit_cube, 0);
        if (most_steps == INT_MAX) expect_same(*points);
      }
      if (GetParam().name == "CudaSmallChunks") {
        EXPECT_EQ(steps, std::min(most_steps, 38 + 16 + 16 + 8));
      }
      points->drop_index();
      expect_same(*points);
      EXPECT_TRUE(splats_of(*points, fine) == plain_splats(cloud.positions(), own, fine));
      const PointArray all = points->gather(RowRange{0, count});
      for (Row row = 0; row < count; ++row) {
        ASSERT_EQ(point_at(all.positions(), row), point_at(cloud.positions(), row));
      }
    }
  }
}

TEST_P(Tiles, OneWithAllButOnePointInOnePixelIsCountedRight) {
  const Drawing drawing{{{{0, 0, 0}, Point(1)}, {2, 2}}, {}, {}, Form::splats};
  const std::array<Point, 4> centres{{{0.5, 0.5, 0}, {1.5, 0.5, 0}, {0.5, 1.5, 0}, {1.5, 1.5, 0}}};
  for (const Point& most : centres) {
    for (const Point& one : centres) {
      std::vector<Point> all(tile_rows, most);
      all[100] = one;
      const TestCloud cloud(all, flat);
      const auto points = engine->load(cloud.positions());
      points->build_index(unit_cube, HUGE_VAL);
      EXPECT_EQ(splats_of(*points, drawing), plain_splats(cloud.positions(), {}, drawing));
    }
  }
}

TEST_P(Tiles, APickIsRightWhenHundredsOfThemAreEquallyNear) {
  for (const Shape shape : {Shape::ring, Shape::duplicates, Shape::line}) {
    const TestCloud cloud = shaped_cloud(shape, 300'000, flat, 4);
    const auto points = engine->load(cloud.positions());
    points->build_index(unit_cube, HUGE_VAL);
    for (const Point& place :
         {Point(0.5, 0.5, 0), Point(-900, 900, 0), Point(1e10, 0, 0), Point(1e30, 0, 0)}) {
      const Distance<float> metric({place});
      EXPECT_TRUE(points->pick(metric) == plain_answer(cloud.positions(), metric));
    }
  }
}

TEST_P(Tiles, MovingAgainForgetsThem) {
  const SceneChoice choice{.name = "uniform", .count = 30'000};
  const auto points = engine->allocate(choice.count, 2);
  const Distance<float> metric({{0.3, 0.3, 0}});
  const Candidate later = points->move(choice.at(9), {metric});
  points->move(choice.at(0), {});
  points->build_index(unit_cube, HUGE_VAL);
  ASSERT_FALSE(points->pick(metric) == later);
  points->move(choice.at(9), {});
  EXPECT_TRUE(points->pick(metric) == later);
}

INSTANTIATE_TEST_SUITE_P(Engines, Tiles, testing::ValuesIn(chunked_engines()), EngineTest::case_name);

using Billions = EngineTest;

TEST_P(Billions, TheLastOfFiveBillionPointsIsFoundAndAllAreCounted) {
  constexpr Row count = 5'000'000'000;
  if (engine->backend() != Backend::cuda || engine->free_bytes() < 15 * count)
    GTEST_SKIP() << "this needs a GPU with 75 GB free";
  const auto points = engine->allocate(count, 2);
  const Scene scene = SceneChoice{.name = "uniform", .count = count}.at(0);
  points->move(scene, {});
  const Point last = points->position_of(count - 1);
  ASSERT_EQ(last, to_point(std::get<Uniform<2>>(scene).position(count - 1)));

  // All of them in one pixel, which is more than 32 bits can count.
  std::vector<Splat> pixel(1);
  const Drawing drawing{{{{-1, -1, 0}, Point(0.1)}, {1, 1}}, {pixel.data()}, {}, Form::splats};
  EXPECT_EQ(points->move(scene, {Distance<float>({last}), drawing}).row, count - 1);
  EXPECT_EQ(amount_in(pixel[0]), count);
  EXPECT_EQ(Search({last}).run(*points), count - 1);

  const std::uint64_t free_before = engine->free_bytes();
  points->build_index(unit_cube, HUGE_VAL);
  ASSERT_GT(free_before - engine->free_bytes(), 11 * count / 2) << "no stripes were sorted";
  EXPECT_EQ(Search({last}).run(*points), count - 1);
  EXPECT_EQ(nearest_neighbours(*points, last, 3).front().row, count - 1);
  EXPECT_EQ(points->position_of(count - 1), last);
  EXPECT_EQ(amount_in(splats_of(*points, drawing)[0]), count);

  const auto expect_rows_at_the_edges_of_32_bits = [&] {
    for (const Row row : {Row{0}, Row{1} << 31, (Row{1} << 32) - 1, Row{1} << 32}) {
      const Point position = to_point(std::get<Uniform<2>>(scene).position(row));
      EXPECT_EQ(points->position_of(row), position);
      EXPECT_EQ(Search({position}).run(*points), row);
    }
  };
  expect_rows_at_the_edges_of_32_bits();
  ASSERT_TRUE(points->drop_index());
  expect_rows_at_the_edges_of_32_bits();
}

INSTANTIATE_TEST_SUITE_P(Engines, Billions, testing::ValuesIn(default_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
