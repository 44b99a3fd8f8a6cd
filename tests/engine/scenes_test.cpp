#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numeric>
#include <set>

#include "core/error.h"
#include "core/search.h"
#include "scenes/scene_points.h"
#include "tests/support/engines.h"

namespace nearglow {
namespace {

using testing::ElementsAre;

bool is_prime(std::uint64_t number) {
  for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number > 1;
}

std::vector<std::uint64_t> primes_at(const PrimeIndex& index, Row first, std::size_t count) {
  std::vector<std::uint64_t> primes(count);
  index.read(first, primes);
  return primes;
}

class Scenes : public EngineTest {
 protected:
  std::unique_ptr<SceneArray> placed(const SceneChoice& choice, double seconds = 0) {
    auto points = engine->allocate(choice.count, choice.dimensions());
    points->move(choice.at(seconds), {});
    return points;
  }

  static std::vector<Point> all_of(PointSet& points) {
    std::vector<Row> rows(points.info().count);
    std::iota(rows.begin(), rows.end(), 0);
    return points.points_at(rows);
  }

  /// Transform i halves a point and moves it by i along x, so positions show which were applied.
  static SceneChoice chain(const FlameRecipe::Weights& weights, Row count) {
    std::vector<FlameTransform> transforms;
    while (transforms.size() < weights.size()) {
      transforms.push_back({{0.5F, 0, static_cast<float>(transforms.size()), 0, 0.5F, 0}, {1}});
    }
    return {"flame", count, 1, std::make_shared<FlameRecipe>("chain", transforms, weights)};
  }

  /// How often each transform followed each in one step, which the positions must bear out.
  static FlameRecipe::Weights count_step(SceneArray& points, const SceneChoice& choice, int step) {
    const std::vector<FlameState> before = points.flame_states({0, choice.count});
    const std::vector<Point> from = all_of(points);
    points.move(choice.at(step / Flame::steps_per_second), {});
    const std::vector<FlameState> after = points.flame_states({0, choice.count});
    const std::vector<Point> to = all_of(points);
    const std::size_t size = choice.flame->transforms().size();
    FlameRecipe::Weights counts(size, std::vector<double>(size));
    Row astray = 0;
    for (Row row = 0; row < choice.count; ++row) {
      ++counts.at(Flame::transform_in(before[row])).at(Flame::transform_in(after[row]));
      astray += std::abs(to[row].x - from[row].x / 2 - Flame::transform_in(after[row])) > 0.01 ? 1 : 0;
    }
    EXPECT_EQ(astray, 0U);
    return counts;
  }

  /// The rows around `row` must be consecutive primes, each placed where it belongs.
  static void expect_primes_around(PointSet& points, const PrimeIndex& index, Row row, Row reach) {
    const Row first = row - std::min(row, reach);
    const std::vector<std::uint64_t> primes =
        primes_at(index, first, std::min(row + reach, points.info().count) - first);
    std::uint64_t expected = first == 0 ? 2 : primes.front();
    for (Row i = 0; i < primes.size(); ++i, ++expected) {
      while (!is_prime(expected)) {
        ++expected;
      }
      ASSERT_EQ(primes[i], expected);
      const auto radius = static_cast<double>(expected);
      ASSERT_LT(distance_between(points.position_of(first + i),
                                 radius * Point(std::cos(radius), std::sin(radius), 0)),
                1e-7 * radius)
          << expected;
    }
  }
};

TEST_P(Scenes, ARangeOfRowsIsThoseRowsOfTheWhole) {
  for (const std::string& name : scene_names()) {
    const SceneChoice choice{name, 100'000};
    ScenePoints whole(*engine, choice, 1);
    ScenePoints part(*engine, choice, 1, RowRange{60'001, 999});
    const std::vector<Point> all = all_of(whole);
    EXPECT_EQ(all_of(part), std::vector(all.begin() + 60'001, all.begin() + 61'000)) << name;
  }
}

TEST_P(Scenes, ARangeOfRowsMayCrossAMultipleOfTwoToThe32) {
  constexpr Row edge = Row{1} << 32;
  const SceneChoice choice{"uniform", 2 * edge};
  ScenePoints across(*engine, choice, 0, RowRange{edge - 5, 10});
  ScenePoints after(*engine, choice, 0, RowRange{edge, 5});
  ScenePoints first(*engine, choice, 0, RowRange{0, 5});
  const std::vector<Point> all = all_of(across);
  EXPECT_EQ(all_of(after), std::vector(all.begin() + 5, all.end()));
  EXPECT_NE(all_of(after), all_of(first));
}

TEST_P(Scenes, AFlamesTransitionsFollowItsWeightsAndAZeroNeverFires) {
  const FlameRecipe::Weights weights{{0, 1, 3, 0}, {5, 0, 1, 2}, {1, 1, 1, 1}, {0.2, 7, 0, 0}};
  const SceneChoice choice = chain(weights, 200'000);
  const auto points = placed(choice);
  for (const int step : {1, 2}) {
    const FlameRecipe::Weights counts = count_step(*points, choice, step);
    for (std::size_t from = 0; from < 4; ++from) {
      const double draws = std::reduce(counts[from].begin(), counts[from].end());
      ASSERT_GT(draws, 10'000);
      for (std::size_t to = 0; to < 4; ++to) {
        const double share = weights[from][to] / std::reduce(weights[from].begin(), weights[from].end());
        EXPECT_NEAR(counts[from][to], draws * share, 4.5 * std::sqrt(draws * share * (1 - share)))
            << from << " to " << to;
      }
    }
  }
}

TEST_P(Scenes, AFlameOfManyTransformsTakesNewWeightsAsItRuns) {
  constexpr std::size_t size = 300;
  const auto points = placed(chain(FlameRecipe::Weights(size, std::vector<double>(size, 1)), 6000));
  FlameRecipe::Weights cycle(size, std::vector<double>(size));
  for (std::size_t from = 0; from < size; ++from) {
    cycle[from][(from + 1) % size] = 1;
  }
  const FlameRecipe::Weights counts = count_step(*points, chain(cycle, 6000), 1);
  for (std::size_t from = 0; from < size; ++from) {
    EXPECT_GT(counts[from][(from + 1) % size], 0);
    EXPECT_EQ(counts[from][(from + 1) % size], std::reduce(counts[from].begin(), counts[from].end()));
  }
}

TEST_P(Scenes, APausedFlameGoesOnFromWhereItWas) {
  const SceneChoice choice = chain({{1, 1}, {1, 1}}, 3000);
  const auto points = placed(choice);
  const std::vector<Point> before = all_of(*points);
  points->store_colors(choice.at(0));
  points->build_index(choice.bounds(), HUGE_VAL);
  points->move(choice.at(0.01), {});
  EXPECT_EQ(all_of(*points), before);
  count_step(*points, choice, 1);
}

TEST_P(Scenes, EachRepeatsForItsSeedAndStaysMostlyInItsExtent) {
  std::vector<SceneChoice> choices{{"galaxy", 3000}};
  for (const SharedRecipe& preset : flame_presets()) {
    choices.push_back({"flame", 3000, 1, preset});
  }
  for (SceneChoice& choice : choices) {
    const std::vector<Point> points = all_of(*placed(choice, 1e6));
    const Bounds scene_bounds = choice.bounds();
    EXPECT_TRUE(std::ranges::all_of(points, is_finite));
    EXPECT_GT(std::ranges::count_if(points,
                                    [&](const Point& point) {
                                      return glm::clamp(point, scene_bounds.min, scene_bounds.max) == point;
                                    }),
              2550);
    EXPECT_EQ(points, all_of(*placed(choice, 1e6)));
    EXPECT_NE(points, all_of(*placed(choice, 1e6 + 1)));
    ++choice.seed;
    EXPECT_NE(points, all_of(*placed(choice, 1e6)));
  }
}

TEST_P(Scenes, TheGalaxyTurnsOneWayAndHasDepth) {
  const SceneChoice choice{"galaxy", 2000};
  const std::vector<Point> before = all_of(*placed(choice, 3));
  const std::vector<Point> after = all_of(*placed(choice, 4));
  Bounds bounds;
  for (Row row = 0; row < choice.count; ++row) {
    bounds.add(before[row]);
    ASSERT_GE(glm::cross(before[row], after[row]).z, 0);
    ASSERT_LT(distance_between(before[row], after[row]), 0.15);
  }
  EXPECT_GT(bounds.half_size().z, 0.03);
}

TEST_P(Scenes, EachOrderingHasItsOwnPlaceWithinItsFirstChoicesCircle) {
  const std::vector<Point> points = all_of(*placed({"permutations", 5040}));
  std::set<std::pair<double, double>> places;
  for (Row row = 0; row < points.size(); ++row) {
    places.emplace(points[row].x, points[row].y);
    const double branch = std::numbers::pi * (0.5 - 2 * std::floor(static_cast<double>(row) / 720) / 7);
    ASSERT_LT(distance_between(points[row], 0.697 * Point(std::cos(branch), std::sin(branch), 0)), 0.303)
        << row;
  }
  EXPECT_EQ(places.size(), points.size());
}

TEST_P(Scenes, TheFirstPrimesAreAllThereWhateverTheCount) {
  // The last three end at 92,671, at 92,681, and in the second segment.
  for (const Row count : {1, 2, 5, 6, 100, 8951, 8952, 44'000}) {
    const auto points = engine->allocate(count, 2);
    PrimeIndex index(Primes(count, 1, 0).limit());
    points->sieve(index);
    expect_primes_around(*points, index, 0, 50);
    expect_primes_around(*points, index, count - 1, 700);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Scenes, testing::ValuesIn(chunked_engines()), EngineTest::case_name);

using ManyPrimes = Scenes;

TEST_P(ManyPrimes, AreRightWhereTheSquaresOfSievingPrimesPass31And32Bits) {
  constexpr Row below_31_bits = 105'097'565;
  constexpr Row below_32_bits = 203'280'221;
  constexpr Row count = below_32_bits + 20'000;
  if (engine->free_bytes() < 10 * count) GTEST_SKIP() << "this needs 2 GB";
  const auto points = engine->allocate(count, 2);
  PrimeIndex index(Primes(count, 1, 0).limit());
  points->sieve(index);
  EXPECT_THAT(primes_at(index, 999'999, 1), ElementsAre(15'485'863));
  EXPECT_THAT(primes_at(index, below_31_bits - 1, 2), ElementsAre(2'147'483'647, 2'147'483'659));
  EXPECT_THAT(primes_at(index, below_32_bits - 1, 2), ElementsAre(4'294'967'291, 4'294'967'311));
  // 65,537 squared is about 5,900 primes past 2^32.
  for (const Row row : {Row{999'999}, below_31_bits, below_32_bits, below_32_bits + 5900, count - 1}) {
    expect_primes_around(*points, index, row, 200);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, ManyPrimes, testing::ValuesIn(default_engines()), EngineTest::case_name);

TEST(Permutations, AreEveryOrderingOnceInLexicographicOrder) {
  const Permutations five(120, 1, 0);
  std::string order = "12345";
  for (Row row = 0; row < 120; ++row, std::ranges::next_permutation(order)) {
    ASSERT_EQ(five.describe(row), order);
  }
  EXPECT_EQ(Permutations(1, 1, 0).describe(0), "1");
  EXPECT_EQ(Permutations(121, 1, 0).describe(120), "213456");
  EXPECT_EQ(Permutations(479'001'600, 1, 0).describe(479'001'599), "CBA987654321");
  EXPECT_EQ(Permutations(479'001'601, 1, 0).describe(0), "123456789ABCD");
}

TEST(FlameRecipe, RefusesWeightsThatLeadNowhere) {
  for (const FlameRecipe::Weights& weights :
       std::vector<FlameRecipe::Weights>{{{1, 1}}, {{1, 1}, {1}}, {{1, 1}, {0, 0}}, {{2, -1}, {1, 1}}}) {
    EXPECT_THROW(FlameRecipe("two", std::vector<FlameTransform>(2), weights), UsageError);
  }
}

}  // namespace

}  // namespace nearglow
