// The whole search, with its changes of precision, against one in more than float64.

#include "core/search.h"

#include "core/neighbours.h"
#include "tests/support/cloud.h"
#include "tests/support/engines.h"
#include "tests/support/property.h"

namespace nearglow {
namespace {

constexpr Layout flat_float32{NumberType::float32, 2};
constexpr Layout wide{NumberType::float64, 2};

class Nearest : public EngineTest {
 protected:
  std::optional<Row> nearest(const std::vector<Point>& points, Layout layout, const Probe& probe) {
    const TestCloud cloud(points, layout);
    return Search(probe).run(*engine->load(cloud.positions()));
  }
};

TEST_P(Nearest, DistanceIsEuclidean) {
  EXPECT_EQ(nearest({{5, 0, 0}, {3, 3, 0}}, flat_float32, {}), 1U);
  EXPECT_EQ(nearest({{0, 0, 5}, {2, 2, 2}}, {NumberType::float32, 3}, {}), 1U);
}

TEST_P(Nearest, WithNoCandidateThereIsNoRow) {
  EXPECT_EQ(nearest({}, flat_float32, {}), std::nullopt);
  EXPECT_EQ(nearest({{NAN, 0, 0}, {0, HUGE_VAL, 0}}, flat_float32, {}), std::nullopt);
  EXPECT_EQ(nearest({{NAN, 0, 0}, {0, HUGE_VAL, 0}}, wide, {}), std::nullopt);
}

TEST_P(Nearest, ScalesWeighTheAxes) {
  const std::vector<Point> points{{3, 0, 0}, {0, 1, 0}};
  EXPECT_EQ(nearest(points, flat_float32, {.scale = {1, 2, 1}}), 1U);
  EXPECT_EQ(nearest(points, flat_float32, {.scale = {1e30, -4e30, 1}}), 0U);
  EXPECT_EQ(nearest({{0, 1e-5, 0}, {-3e38, 0, 0}}, flat_float32, {{3e38, 0, 0}, {1e-45, 1, 1}}), 1U);
}

TEST_P(Nearest, TheCursorIsNotRoundedToFloat32) {
  // Rounded, the probe would be 16,777,216 and both points would be equally far from it.
  EXPECT_EQ(nearest({{16'777'214, 0, 0}, {16'777'218, 0, 0}}, flat_float32, {{16'777'216.1, 0, 0}}), 1U);
}

TEST_P(Nearest, TheCursorIsNotRoundedToFloat64) {
  const double second = 1'700'000'060;
  const double step = std::nextafter(second, HUGE_VAL) - second;
  const std::vector<Point> points{{second - step, 0, 0}, {second + step, 0, 0}};
  EXPECT_EQ(nearest(points, wide, {.origin = {second, 0, 0}, .origin_low = {step / 10, 0, 0}}), 1U);
}

TEST_P(Nearest, SquaresThatOverflowOrUnderflowStillFindTheNearest) {
  const auto at_size = [&](double size, Layout layout) {
    return nearest({{size, 0, 0}, {3 * size, size, 0}, {-4 * size, 0, 0}}, layout, {{2.4 * size, size, 0}});
  };
  for (const double size : {1e-40, 1e-30, 1e-21, 1e30}) {
    EXPECT_EQ(at_size(size, flat_float32), 1U) << size;
  }
  for (const double size : {1e-320, 1e-200, 1e-158, 1e200, 1e307}) {
    EXPECT_EQ(at_size(size, wide), 1U) << size;
  }
  EXPECT_EQ(nearest({{1, 1, 0}}, flat_float32, {{1e300, 0, 0}}), 0U);
}

TEST_P(Nearest, APointOnTheProbeBeatsOneWhoseSquareIsZeroToo) {
  EXPECT_EQ(nearest({{1e-30, 0, 0}, {0, 0, 0}, {0, 0, 0}}, flat_float32, {}), 1U);
  EXPECT_EQ(nearest({{1e-300, 0, 0}, {0, 0, 0}, {0, 0, 0}}, wide, {}), 1U);
}

TEST_P(Nearest, AnyCloudGivesTheFloat64AnswerToOnePartInAMillion) {
  const auto property = [&] {
    const Layout layout = *rc::gen::elementOf(all_layouts);
    const int exponents = layout.type == NumberType::float32 ? 125 : 1000;
    const double size = std::ldexp(1.0, *rc::gen::resize(100, rc::gen::inRange(-exponents, exponents - 40)));
    const double centre = size * *rc::gen::element(0.0, 1e3, 5e6, 1e11);
    std::mt19937 random(*rc::gen::arbitrary<unsigned>());
    std::normal_distribution<double> spread(centre, size);
    const auto next = [&] {
      return Point(spread(random), spread(random), layout.dimensions == 3 ? spread(random) : 0);
    };

    std::vector<Point> points(*rc::gen::inRange(1, 3000));
    std::generate(points.begin(), points.end(), next);
    for (const double outlier : {0.0, -9999.0, -3.4e38, -1.7e308, HUGE_VAL}) {
      if (*rc::gen::arbitrary<bool>()) points.insert(points.begin(), Point(outlier));
    }
    const TestCloud cloud(points, layout);
    const Point target = next();

    const std::optional<Row> found = Search({target}).run(*engine->load(cloud.positions()));
    const std::optional<Row> exact = exact_nearest(cloud.positions(), target);
    RC_ASSERT(found.has_value());
    RC_ASSERT(exact_distance(point_at(cloud.positions(), *found), target) <=
              exact_distance(point_at(cloud.positions(), *exact), target) * (1 + 1e-6L));
  };
  expect_property(property, 600);
}

TEST_P(Nearest, WholeDistancesAreExactAndTiesGoByRowInAnyOrderOfAxes) {
  const TestCloud cloud({{61, 62, 2}, {1, 3, 1}, {1, 1, 3}, {3, 1, 1}}, {NumberType::float32, 3});
  const auto points = engine->load(cloud.positions());
  EXPECT_TRUE(
      std::ranges::equal(nearest_points(*points, Point(0.0), 2), std::array{1U, 2U}, {}, &Neighbour::row));
  EXPECT_TRUE(std::ranges::equal(neighbours_within(*points, Point(0.0), 87), std::array{1U, 2U, 3U, 0U}, {},
                                 &Neighbour::row));
}

TEST_P(Nearest, NearTiesAreMeasuredBeforeAnyAreCut) {
  for (const Layout layout : all_layouts) {
    // A ring about the place, whose radii differ only by rounding, among far points.
    std::vector<Point> places(20'000, Point(9, 9, 0));
    for (std::size_t i = 0; i < places.size(); i += 97) {
      places[i] = {std::cos(static_cast<double>(i)), std::sin(static_cast<double>(i)), 0};
    }
    const TestCloud cloud(places, layout);
    const auto points = engine->load(cloud.positions());
    std::vector<Neighbour> all = neighbours_within(*points, Point(0.0), 2);
    for (const std::size_t k : {1, 2, 7}) {
      EXPECT_TRUE(std::ranges::equal(nearest_points(*points, Point(0.0), k), std::span(all).first(k), {},
                                     &Neighbour::row, &Neighbour::row))
          << k;
    }
  }
}

TEST_P(Nearest, TheRunnerUpIsNeverOverstatedAndMostlyExact) {
  int exact = 0;
  constexpr int trials = 40;
  const TestCloud cloud(70'001, flat_float32);
  const auto points = engine->load(cloud.positions());
  for (int trial = 0; trial < trials; ++trial) {
    const Distance<float> metric({{1 + trial / 41.0, 1.9 - trial / 50.0, 0}});
    std::vector<Key> keys;
    with_types<void>(cloud.positions(), metric, [&](const auto& typed, const auto& key_of_point) {
      for (Row row = 0; row < typed.count; ++row) {
        keys.push_back(key_of_point(typed[row]));
      }
    });
    std::ranges::partial_sort(keys, keys.begin() + 2);
    const PassResult result = points->pass({.pick = metric, .wants_runner_up = true});
    EXPECT_EQ(result.best.key, keys[0]);
    EXPECT_LE(result.runner_up, keys[1]);
    exact += result.runner_up == keys[1] ? 1 : 0;
  }
  EXPECT_GT(exact, trials * 3 / 4);
}

INSTANTIATE_TEST_SUITE_P(Engines, Nearest, testing::ValuesIn(all_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
