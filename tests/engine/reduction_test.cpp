// Every engine's scan against the plain loop: the same row and the same key, bit for bit.

#include <set>

#include "core/camera.h"
#include "tests/support/engines.h"
#include "tests/support/property.h"
#include "tests/support/shapes.h"

namespace nearglow {

std::ostream& operator<<(std::ostream& out, const Candidate& candidate) {
  return out << "key " << candidate.key << " at row " << candidate.row;
}

namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Not a float32, so that both of its parts count. Nearer to `planted` than to a TestCloud's own points.
const Probe fixed_probe{{0.1, 0.2, 0.3}};
const Point planted{0.25, 0.25, 0.25};

std::vector<Metric> metrics_for(NumberType type, const Probe& from = fixed_probe) {
  if (type == NumberType::float64) return {Distance<double>(from)};
  return {Distance<float>(from), Distance<double>(from)};
}

class Reduction : public EngineTest {
 protected:
  /// Compares under each ranking that suits the points, and returns the first's winner.
  Candidate expect_plain_answer(const Positions& on_host, PointSet& points) {
    const std::vector<Metric> metrics = metrics_for(on_host.type);
    for (const Metric& metric : metrics) {
      EXPECT_EQ(points.pick(metric), plain_answer(on_host, metric))
          << on_host.count << " points of " << on_host.point_bytes() << " bytes, ranking " << metric.index();
    }
    return points.pick(metrics.front());
  }

  Candidate expect_plain_answer(const Positions& on_host) {
    return expect_plain_answer(on_host, *engine->load(on_host));
  }

  /// Scans part of what is loaded already, without another copy.
  Candidate expect_plain_answer(const Positions& on_host, const ArrayPoints& loaded, Row first, Row rows) {
    return expect_plain_answer(on_host.slice(first, rows),
                               *engine->load(loaded.positions().slice(first, rows)));
  }
};

TEST_P(Reduction, NoPointsGiveNone) {
  for (const Layout layout : all_layouts) {
    EXPECT_FALSE(expect_plain_answer(TestCloud(0, layout).positions()));
  }
}

TEST_P(Reduction, SizesAroundEveryVectorWarpBlockAndGridAreScannedToTheEndAndNoFurther) {
  std::set<Row> sizes;
  for (Row unit = 1; unit <= 1 << 15; unit *= 2) {
    for (const Row multiple : {unit, 3 * unit, 5 * unit}) {
      sizes.insert({multiple - 1, multiple, multiple + 1});
    }
  }
  sizes.erase(0);
  for (const Layout layout : all_layouts) {
    // Each row is nearer than all before it, so one row too few or too many changes the answer.
    TestCloud cloud(*sizes.rbegin() + 1, layout);
    const Row count = cloud.positions().count;
    for (Row row = 0; row < count; ++row) {
      cloud.set(row, {static_cast<double>(count - row), 0, 0});
    }
    const auto loaded = engine->load(cloud.positions());
    for (const Row size : sizes) {
      EXPECT_EQ(expect_plain_answer(cloud.positions(), *loaded, 0, size).row, size - 1);
    }
  }
}

TEST_P(Reduction, TheWinnerIsFoundInEveryLaneAndInTheTail) {
  constexpr Row window = 1100;
  for (const Layout layout : all_layouts) {
    // A window slides over one planted point, which so takes every place in it.
    TestCloud cloud(2 * window, layout);
    cloud.set(window - 1, planted);
    const auto loaded = engine->load(cloud.positions());
    const Metric metric = metrics_for(layout.type).front();
    const Key key = plain_answer(cloud.positions(), metric).key;
    for (Row first = 0; first < window; ++first) {
      ASSERT_EQ(engine->load(loaded->positions().slice(first, window))->pick(metric),
                (Candidate{key, window - 1 - first}));
    }
  }
}

TEST_P(Reduction, TheWinnerIsFoundInEveryLaneOfAnAlignedArray) {
  for (const Layout layout : all_layouts) {
    // Points on a line, each of which is the nearest to itself.
    TestCloud cloud(8 * 512 + 77, layout);
    const Row count = cloud.positions().count;
    for (Row row = 0; row < count; ++row) {
      cloud.set(row, {static_cast<double>(row), 1, 0});
    }
    const auto points = engine->load(cloud.positions());
    for (Row row = 0; row < count; ++row) {
      ASSERT_EQ(points->pick(metrics_for(layout.type, {{row, 0, 0}}).front()).row, row);
    }
  }
}

TEST_P(Reduction, TiesGoToTheLowestRow) {
  constexpr Row count = 150'001;
  for (const Layout layout : all_layouts) {
    TestCloud cloud(count, layout);
    for (const Row row :
         {count - 1, Row{131'072}, Row{70'001}, Row{4099}, Row{513}, Row{512}, Row{33}, Row{1}}) {
      cloud.set(row, planted);
      EXPECT_EQ(expect_plain_answer(cloud.positions()).row, row);
    }
    EXPECT_EQ(expect_plain_answer(TestCloud(std::vector(count, planted), layout).positions()).row, 0U);
  }
}

TEST_P(Reduction, PointsThatAreNotFiniteNeverWin) {
  const std::vector<Point> broken{{nan, 0.2, 0.3},       {0.1, -nan, 0.3},           {infinity, 0.2, 0.3},
                                  {0.1, -infinity, 0.3}, {infinity, -infinity, nan}, {nan, nan, nan}};
  for (const Layout layout : all_layouts) {
    TestCloud cloud(3001, layout);
    for (Row row = 0; row < 3001; ++row) {
      cloud.set(row,
                layout.dimensions == 3 && row % 7 == 0 ? Point(0.1, 0.2, nan) : broken[row % broken.size()]);
    }
    EXPECT_FALSE(expect_plain_answer(cloud.positions()));
    for (const Row row : {3000, 1234, 0}) {
      cloud.set(row, {1e9, 1e9, 1e9});
      EXPECT_EQ(expect_plain_answer(cloud.positions()).row, row);
    }
  }
}

TEST_P(Reduction, AStartOnAnyNumberGivesThePlainAnswer) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(5000, layout);
    const auto loaded = engine->load(cloud.positions());
    for (std::size_t numbers = 0; numbers < 16; ++numbers) {
      for (const Row count : {1, 2, 3, 5, 4321}) {
        const auto shifted = [&](const Positions& whole) {
          return Positions::interleaved(whole.axes[0] + numbers * size_of(layout.type), count,
                                        layout.dimensions, layout.type, whole.memory);
        };
        EXPECT_TRUE(
            expect_plain_answer(shifted(cloud.positions()), *engine->load(shifted(loaded->positions()))));
      }
    }
  }
}

TEST_P(Reduction, SeparateArraysAndRowsWithGapsGiveThePlainAnswer) {
  constexpr Row count = 3000;
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(2 * count, layout);
    const auto loaded = engine->load(cloud.positions());
    const auto separate = [&](Positions positions) {
      positions.stride_bytes = size_of(layout.type);
      positions.axes[1] = positions.axes[0] + count * positions.stride_bytes;
      positions.axes[2] = positions.axes[1] + count * positions.stride_bytes;
      return positions.slice(0, count);
    };
    const auto with_gaps = [&](Positions positions) {
      positions.stride_bytes *= 2;
      return positions.slice(0, count);
    };
    for (const auto& view : std::vector<std::function<Positions(Positions)>>{separate, with_gaps}) {
      EXPECT_TRUE(expect_plain_answer(view(cloud.positions())));
      EXPECT_TRUE(expect_plain_answer(view(cloud.positions()), *engine->load(view(loaded->positions()))));
    }
  }
}

TEST_P(Reduction, ARowThatFloat32CannotCountIsExact) {
  constexpr Row row = 16'777'217;
  TestCloud cloud(row + 100, {NumberType::float32, 2});
  cloud.set(row, planted);
  EXPECT_EQ(engine->load(cloud.positions())->pick(Distance<float>(fixed_probe)).row, row);
}

TEST_P(Reduction, NoLaunchLeavesAnythingForTheNext) {
  const TestCloud cloud(6000, {NumberType::float32, 2});
  const auto loaded = engine->load(cloud.positions());
  for (int launch = 0; launch < 3000; ++launch) {
    // Far probes follow near ones, and small grids large ones, so a stale minimum or ticket would show.
    const Distance<float> metric({{1.5, launch % 2 == 0 ? 1 + launch / 3000.0 : launch, 0}});
    const Row rows = 1 + launch * 997 % 6000;
    ASSERT_EQ(engine->load(loaded->positions().slice(0, rows))->pick(metric),
              plain_answer(cloud.positions().slice(0, rows), metric));
  }
}

TEST_P(Reduction, AnyCloudGivesThePlainAnswer) {
  expect_property([&] {
    const Layout layout = *rc::gen::elementOf(all_layouts);
    const Row count = *rc::gen::inRange<Row>(1, 20'000);
    const double size = std::ldexp(1.0, *rc::gen::inRange(-90, 90));
    // Few values make many ties, and many values hardly any.
    const int values = *rc::gen::element(2, 7, 1000, 1 << 30);
    std::mt19937 random(*rc::gen::arbitrary<unsigned>());
    const auto next = [&] {
      return random() % 50 == 0 ? nan : size * static_cast<double>(random() % values);
    };

    TestCloud cloud(count, layout);
    for (Row row = 0; row < count; ++row) {
      cloud.set(row, {next(), next(), next()});
    }
    const auto points = engine->load(cloud.positions());
    const Probe from{Point(0.37, 0.51, 0.5) * (size * values),
                     *rc::gen::element(Point(1), Point(1, 0.3, 0.7))};
    for (const Metric& metric : metrics_for(layout.type, from)) {
      RC_ASSERT(points->pick(metric) == plain_answer(cloud.positions(), metric));
    }
  });
}

TEST_P(Reduction, ThePickIn3DGivesThePlainAnswer) {
  Camera camera;
  camera.set_plot_area({{0, 0}, {400, 300}});
  camera.look_from(Side::oblique);
  camera.fit({Point(1), Point(2), 2}, std::vector{Point(1), Point(2)});
  for (const NumberType type : {NumberType::float32, NumberType::float64}) {
    const TestCloud cloud(20'011, {type, 3});
    const auto points = engine->load(cloud.positions());
    // The camera ends up inside the cloud.
    for (int step = 0; step < 24; ++step) {
      camera.zoom(1.2, {200, 150}, std::nullopt);
      camera.perspective = step % 3 != 0;
      const ScreenMetric screen_metric{
          camera.projection({400, 300}), {16.5 * step, 140.5}, step % 2 == 0 ? 0.5F : 4};
      EXPECT_EQ(points->pick(screen_metric), plain_answer(cloud.positions(), screen_metric));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Reduction, testing::ValuesIn(all_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
