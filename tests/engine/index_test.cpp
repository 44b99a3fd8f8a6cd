// The batched search, against a plain scan and against the CPU engine.

#include <numeric>

#include "core/hilbert.h"
#include "core/neighbours.h"
#include "core/search.h"
#include "cpu/cpu_engine.h"
#include "cpu/packet_search.h"
#include "tests/support/engines.h"
#include "tests/support/property.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

struct Answers {
  std::vector<Row> offsets{0};
  std::vector<double> distances;
  std::vector<Row> rows;

  HitArrays make_room(const std::vector<Row>& counts) {
    std::inclusive_scan(counts.begin(), counts.end(), std::back_inserter(offsets));
    distances.assign(offsets.back(), -1);
    rows.assign(offsets.back(), -1);
    return {distances.data(), rows.data()};
  }

  std::vector<std::pair<double, Row>> of(Row place) const {
    std::vector<std::pair<double, Row>> hits;
    for (Row i = offsets[place]; i < offsets[place + 1]; ++i) {
      hits.emplace_back(distances[i], rows[i]);
    }
    return hits;
  }

  bool operator==(const Answers&) const = default;
};

class Searches {
 public:
  Searches(Engine& engine, const TestCloud& points, const RowSet* kept = nullptr)
      : index_(engine.index(points.positions(), kept, unwatched_)) {}

  Answers nearest(const TestCloud& places, Row k, double below = HUGE_VAL) {
    Answers answers;
    const HitArrays hits = answers.make_room(std::vector(places.positions().count, k));
    index_->search(places.positions(), NeighbourQuery::nearest(k, hits, below), unwatched_);
    return answers;
  }

  Answers within(const TestCloud& places, double radius) {
    std::vector<Row> counts(places.positions().count, -1);
    index_->search(places.positions(), NeighbourQuery::count(radius, counts.data()), unwatched_);
    Answers answers;
    const HitArrays hits = answers.make_room(counts);
    index_->search(places.positions(), NeighbourQuery::within(radius, answers.offsets.data(), hits),
                   unwatched_);
    return answers;
  }

  Progress progress;

 private:
  ProgressRange unwatched_{progress};
  std::unique_ptr<NeighbourIndex> index_;
};

/// The hits up to a radius, nearest first.
std::vector<std::pair<double, Row>> scanned_hits(const TestCloud& points, const Point& place, double radius) {
  std::vector<std::pair<double, Row>> hits;
  for (Row row = 0; row < points.positions().count; ++row) {
    const double distance = distance_between(point_at(points.positions(), row), place);
    if (distance <= radius && std::isfinite(distance)) hits.emplace_back(distance, row);
  }
  std::sort(hits.begin(), hits.end());
  return hits;
}

TestCloud lattice(int side, Layout layout, double shift = 0) {
  const int count = side * side * (layout.dimensions == 3 ? side : 1);
  std::vector<Point> points(count);
  for (int i = 0; i < count; ++i) {
    points[i] = Point(i % side, i / side % side, i / side / side) + shift;
  }
  std::ranges::shuffle(points, std::mt19937(side));
  return {points, layout};
}

class Indexes : public EngineTest {
 protected:
  /// Compares some places with a scan, and all of them with a search for too many to go by packets. On a GPU
  /// it also compares all with the CPU engine.
  bool are_right(const TestCloud& points, const TestCloud& places, Row k, double radius) {
    const auto ask = [&](Engine& asked) {
      Searches searches(asked, points);
      return std::array{searches.nearest(places, k), searches.nearest(places, k, radius),
                        searches.within(places, radius)};
    };
    const auto answers = ask(*engine);
    const Row count = places.positions().count;
    for (Row place = 0; place < count; place += count / 5 + 1) {
      const auto all = scanned_hits(points, point_at(places.positions(), place), HUGE_VAL);
      const auto first = [&](Row most, const auto& passes) {
        auto hits = all;
        std::erase_if(hits, [&](const auto& hit) { return !passes(hit.first); });
        if (most > 0) hits.resize(most, {HUGE_VAL, points.positions().count});
        return hits;
      };
      if (answers[0].of(place) != first(k, [](double) { return true; }) ||
          answers[1].of(place) != first(k, [&](double distance) { return distance < radius; }) ||
          answers[2].of(place) != first(0, [&](double distance) { return distance <= radius; }))
        return false;
    }
    const Answers alone = Searches(*engine, points).nearest(places, std::max(k, most_simd_packet_k) + 1);
    for (Row place = 0; place < count; ++place) {
      const auto hits = alone.of(place);
      if (!std::ranges::equal(answers[0].of(place), std::span(hits).first(k))) return false;
    }
    return engine->backend() == Backend::cpu || answers == ask(*make_cpu_engine());
  }
};

TEST_P(Indexes, AnyCloudAndPlacesGiveTheAnswersOfAScan) {
  const auto property = [&] {
    const Layout layout = *rc::gen::elementOf(all_layouts);
    const Layout of_places{*rc::gen::element(layout.type, NumberType::float64), layout.dimensions};
    const double extreme = layout.type == NumberType::float32 ? 1e25 : 1e200;
    const double size = *rc::gen::element(1.0, 1.0, 1.0, 1e3, extreme, 1 / extreme);
    const double corner = size * *rc::gen::element(0.0, 0.0, 5e3);
    const Shape shape = *rc::gen::elementOf(all_shapes);
    const TestCloud points =
        shaped_cloud(shape, *rc::gen::element(1, 33, 1025, 4000), layout, 1, size, corner);
    const TestCloud places = shaped_cloud(*rc::gen::element(shape, shape, Shape::uniform),
                                          *rc::gen::element(7, 4200), of_places, *rc::gen::element(1, 2),
                                          size, corner + size * *rc::gen::element(0.0, 0.0, 0.0, 3.0, 1e7));
    RC_ASSERT(are_right(points, places, *rc::gen::element(1, 2, 4, 7, 8, 13, 32, 33, 100),
                        size * *rc::gen::element(0.0, 1e-7, 0.05)));
  };
  expect_property(property, engine->backend() == Backend::cpu ? 40 : 200);
}

TEST_P(Indexes, TiesOnAGridGoToTheLowestRow) {
  for (const Layout layout : all_layouts) {
    const int side = layout.dimensions == 3 ? 17 : 70;
    EXPECT_TRUE(are_right(lattice(side, layout), lattice(side, layout), 3, 2));
    EXPECT_TRUE(are_right(lattice(side, layout), lattice(side, layout, 0.5), 10, 1));
  }
}

TEST_P(Indexes, LongListsAreSortedAndPadded) {
  const Layout layout{NumberType::float32, 3};
  EXPECT_TRUE(are_right(lattice(35, layout), TestCloud(2, layout), 3000, HUGE_VAL));
  EXPECT_TRUE(are_right(lattice(35, layout), TestCloud(1, layout), 50'000, 20));
}

TEST_P(Indexes, ALargeShareOfThePointsIsFoundAmongTiesToo) {
  const Layout layout{NumberType::float32, 2};
  EXPECT_TRUE(are_right(lattice(300, layout), TestCloud(3, layout), 25'000, 100));
  EXPECT_TRUE(are_right({std::vector(70'000, Point(1.0)), layout}, TestCloud(1, layout), 25'000, 0));
}

TEST_P(Indexes, PlacesMayLieBeyondTheRangeOfThePointsType) {
  for (const int dimensions : {2, 3}) {
    const TestCloud places({Point(-1e39), Point(1e39), Point(-1e300), {1e300, 0, 0}},
                           {NumberType::float64, dimensions});
    for (const Row count : {3, 2000}) {
      EXPECT_TRUE(are_right(TestCloud(count, {NumberType::float32, dimensions}), places, 2, HUGE_VAL));
    }
  }
}

TEST_P(Indexes, NestedClustersAndEqualPointsAreSortedToTheEnd) {
  const Layout layout{NumberType::float64, 2};
  std::vector<Point> points(70'000, Point(0.0));
  for (std::size_t row = 0; row < points.size(); row += 3) {
    points[row] = std::ldexp(1.0, -static_cast<int>(row % 900)) * Point(1, static_cast<double>(row) / 1e5, 0);
  }
  EXPECT_TRUE(are_right({points, layout}, {{{0, 0, 0}, {1e-100, 0, 0}, {-1, -1, 0}}, layout}, 5, 0));
}

TEST_P(Indexes, OnlyKeptRowsAreFoundAndMayBeNone) {
  const Layout layout{NumberType::float32, 2};
  const TestCloud points({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, layout);
  const TestCloud places({{0, 0, 0}, {NAN, 0, 0}}, layout);
  RowSet kept(3);
  EXPECT_EQ(Searches(*engine, points, &kept).nearest(places, 1).rows, (std::vector<Row>{3, 3}));
  kept.add(2);
  EXPECT_EQ(Searches(*engine, points, &kept).nearest(places, 2).rows, (std::vector<Row>{2, 3, 3, 3}));
  EXPECT_EQ(Searches(*engine, points, &kept).within(places, HUGE_VAL).offsets, (std::vector<Row>{0, 1, 1}));
}

TEST_P(Indexes, ACancelledSearchThrowsAndLeavesTheEngineUsable) {
  const TestCloud points(100, all_layouts[0]);
  Searches searches(*engine, points);
  searches.progress.cancel();
  EXPECT_THROW(searches.nearest(points, 1), Cancelled);
  EXPECT_EQ(Searches(*engine, points).nearest(points, 1).rows[99], 99U);
}

TEST_P(Indexes, AgreeWithTheSearchFromOnePlace) {
  for (const Shape shape : all_shapes) {
    const TestCloud points = shaped_cloud(shape, 30'000, all_layouts[1], 1);
    const TestCloud places = shaped_cloud(Shape::uniform, 3, all_layouts[3], 2);
    const Answers answers = Searches(*engine, points).nearest(places, 40);
    for (Row place = 0; place < 3; ++place) {
      std::vector<std::pair<double, Row>> hits;
      for (const Neighbour& hit :
           nearest_points(*engine->load(points.positions()), point_at(places.positions(), place), 40)) {
        hits.emplace_back(hit.distance, hit.row);
      }
      EXPECT_EQ(answers.of(place), hits);
    }
  }
}

std::vector<EngineCase> index_engines() {
  std::vector<EngineCase> cases = all_engines();
  std::erase_if(cases, [](const EngineCase& one) {
    return one.name.ends_with("Chunks") || (one.name.starts_with("CudaWidth") && !one.name.ends_with('1'));
  });
  return cases;
}

INSTANTIATE_TEST_SUITE_P(Engines, Indexes, testing::ValuesIn(index_engines()), EngineTest::case_name);

TEST(Lengths, AreWithinRoundingAtEveryScaleAndIgnoreTheOrderOfAxes) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (int exponent = -1000; exponent <= 1000; ++exponent) {
    const Point step = Point(normal(random), normal(random), normal(random)) * std::ldexp(1.0, exponent);
    const double length = distance_between(step, Point(0.0));
    EXPECT_NEAR(static_cast<double>(length / exact_distance(step, Point(0.0))), 1, 4e-16);
    EXPECT_EQ(distance_between({step.z, -step.x, step.y}, Point(0.0)), length);
  }
}

TEST(Lengths, AreEqualForExactTiesWhoseSquaresDoNotFitFloat64) {
  for (int step = 0; step < 4000; ++step) {
    const double unit = 390'675'000 + step;
    ASSERT_EQ(distance_between({3 * unit, 4 * unit, 0}, Point(0.0)), 5 * unit);
    ASSERT_EQ(distance_between({2 * unit, 6 * unit, 3 * unit}, Point(0.0)), 7 * unit);
  }
  EXPECT_EQ(distance_between({HUGE_VAL, 1, 0}, Point(0.0)), HUGE_VAL);
}

template <int Dimensions>
void expect_unit_steps() {
  constexpr HilbertTable<Dimensions> hilbert;
  constexpr int bits = 12 / Dimensions;
  std::vector<glm::ivec3> cells(1 << 12);
  for (unsigned i = 0; i < cells.size(); ++i) {
    const glm::ivec3 cell(i % (1 << bits), (i >> bits) % (1 << bits), i >> 2 * bits);
    cells.at(hilbert(spread_bits<Dimensions>(cell.x) | spread_bits<Dimensions>(cell.y) << 1 |
                     spread_bits<Dimensions>(cell.z) << 2)) = cell;
  }
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const glm::ivec3 step = glm::abs(cells[i] - cells[i - 1]);
    ASSERT_EQ(step.x + step.y + step.z, 1) << i;
  }
}

TEST(HilbertCurve, GoesFromEachCellToANeighbour) {
  expect_unit_steps<2>();
  expect_unit_steps<3>();
}

}  // namespace
}  // namespace nearglow
