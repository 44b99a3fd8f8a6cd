// Colours, filters and selections on each engine.
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "core/camera.h"
#include "core/neighbours.h"
#include "tests/support/engines.h"
#include "tests/support/property.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

Projection projection_for(int dimensions) {
  const Area plot_area{{0, 0}, {90, 70}};
  if (dimensions == 2) return View::fitting(unit_cube, plot_area).projection(plot_area.size_px);
  Camera camera;
  camera.set_plot_area(plot_area);
  camera.look_from(Side::oblique);
  camera.fit(unit_cube, std::array{unit_cube.min, unit_cube.max});
  return camera.projection(plot_area.size_px);
}

RowSet random_rows(Row count, unsigned one_in, unsigned seed) {
  std::minstd_rand random(seed);
  RowSet rows(count);
  for (Row row = 0; row < count; ++row) {
    if (random() % one_in == 0) rows.add(row);
  }
  return rows;
}

/// The cloud without the positions of rows that are not kept.
TestCloud only(const TestCloud& cloud, const RowSet& kept) {
  std::vector<Point> points(kept.rows(), Point(NAN));
  for (const Row row : kept.list(0, kept.rows())) {
    points[row] = point_at(cloud.positions(), row);
  }
  return {points, {cloud.positions().type, cloud.positions().dimensions}};
}

class Styled : public EngineTest {
 protected:
  static TestCloud any_cloud() {
    return shaped_cloud(*rc::gen::elementOf(all_shapes),
                        *rc::gen::resize(100, rc::gen::inRange<Row>(1, 12'000)),
                        *rc::gen::elementOf(all_layouts), *rc::gen::arbitrary<unsigned>());
  }

  static void maybe_sort(PointSet& points) {
    if (*rc::gen::element(true, false)) points.build_index(unit_cube, *rc::gen::element(HUGE_VAL, 0.0));
  }

  Palette palette = [] {
    Palette colors;
    for (std::size_t code = 0; code < colors.size(); ++code) {
      colors[code] = rgb_flag | static_cast<PackedColor>(code * 0x0703F1 & 0xFFFFFF);
    }
    return colors;
  }();
};

TEST_P(Styled, RowsThatAreNotKeptAreNeverPickedWhetherHiddenOrDimmed) {
  expect_property(
      [&] {
        const TestCloud cloud = any_cloud();
        const Positions positions = cloud.positions();
        const RowSet kept = random_rows(positions.count, *rc::gen::element(1, 2, 300, 1'000'000), 5);
        const auto points = engine->load(positions);
        maybe_sort(*points);
        points->set_style({.palette = palette, .kept = kept.words(), .dims = *rc::gen::arbitrary<bool>()});
        maybe_sort(*points);

        const TestCloud rest = only(cloud, kept);
        const Point place(0.3, 0.6, positions.dimensions == 3 ? 0.4 : 0);
        std::vector<Metric> metrics{Distance<double>({place})};
        if (positions.type == NumberType::float32) metrics.emplace_back(Distance<float>({place}));
        if (positions.dimensions == 3) metrics.emplace_back(ScreenMetric{projection_for(3), {45.5, 30.5}, 2});
        for (const Metric& metric : metrics) {
          RC_ASSERT(points->pick(metric) == plain_answer(rest.positions(), metric));
          std::vector<Candidate> all =
              points->collect(metric, {no_key - 1, positions.count}, positions.count + 1);
          std::sort(all.begin(), all.end());
          RC_ASSERT(all == plain_order(rest.positions(), metric));
        }
        points->set_style({.palette = palette});
        RC_ASSERT(points->pick(metrics[0]) == plain_answer(positions, metrics[0]));
      },
      60);
}

TEST_P(Styled, ThePictureHasEachRowsPaintAndNoHiddenRow) {
  expect_property(
      [&] {
        const TestCloud cloud = any_cloud();
        const Row count = cloud.positions().count;
        const RowSet kept = random_rows(count, 2, 5);
        const RowSet selected = random_rows(count, 3, 6);
        std::vector<std::uint8_t> codes(count);
        std::iota(codes.begin(), codes.end(), 0);
        const Style style{.palette = palette,
                          .codes = codes,
                          .kept = kept.words(),
                          .selected = selected.words(),
                          .dims = *rc::gen::arbitrary<bool>()};
        const auto points = engine->load(cloud.positions());
        maybe_sort(*points);
        points->set_style(style);
        maybe_sort(*points);

        std::vector<PackedColor> colors(count);
        for (Row row = 0; row < count; ++row) {
          colors[row] = without_flags(style(row, glm::vec2(0)));
        }
        const Drawing drawing{.projection = projection_for(cloud.positions().dimensions),
                              .form = Form::splats};
        const TestCloud drawn = only(cloud, style.dims ? RowSet::all_of(count) : kept);
        RC_ASSERT(splats_of(*points, drawing) == plain_splats(drawn.positions(), colors, drawing));
      },
      60);
}

TEST_P(Styled, ALassoAndASnapshotGoByRowWhetherSortedOrNot) {
  const Polygon triangle(std::array<glm::dvec2, 3>{{{10, 5}, {80, 30}, {35, 66}}});
  expect_property(
      [&] {
        const TestCloud cloud = any_cloud();
        const Lasso lasso{projection_for(cloud.positions().dimensions), triangle.outline()};
        const auto points = engine->load(cloud.positions());
        maybe_sort(*points);

        RowSet inside(cloud.positions().count);
        with_type(cloud.positions(), [&](const auto& typed) {
          for (Row row = 0; row < typed.count; ++row) {
            if (lasso.takes(typed[row])) inside.add(row);
          }
        });
        RC_ASSERT(points->select(lasso) == inside);
        const PointArray copy = points->gather(RowRange{0, inside.rows()});
        RC_ASSERT(std::memcmp(copy.positions().axes[0], cloud.positions().axes[0],
                              inside.rows() * cloud.positions().point_bytes()) == 0);
      },
      60);
}

TEST_P(Styled, AScenesRowsKeepTheirStylingWhenItMovesOn) {
  const SceneChoice choice{.count = 20'000};
  const auto points = engine->allocate(choice.count, 2);
  points->move(choice.at(0), {});
  points->store_colors(choice.at(0));
  points->build_index(choice.bounds(), HUGE_VAL);
  RowSet kept(choice.count);
  kept.add(12'345);
  points->set_style({.palette = palette, .kept = kept.words()});
  points->move(choice.at(5), {});
  EXPECT_THAT(nearest_neighbours(*points, Point(0.0), 3),
              testing::ElementsAre(testing::Field(&Neighbour::row, 12'345)));
}

INSTANTIATE_TEST_SUITE_P(Engines, Styled, testing::ValuesIn(chunked_engines()), EngineTest::case_name);

}  // namespace

}  // namespace nearglow
