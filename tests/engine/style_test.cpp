// Colours, filters and selections on each engine.
#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <numeric>

#include "core/camera.h"
#include "core/neighbours.h"
#include "scenes/scene_points.h"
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

/// Point by point, and layer by layer.
std::vector<Splat> layered_splats(const Positions& positions, const Style& style, const Drawing& drawing) {
  const Stacking stacking = style.stacking(positions.dimensions);
  const bool adds_up = positions.dimensions == 2 && style.overlap == Overlap::mean;
  std::vector<Splat> splats(drawing.projection.pixels());
  std::map<std::pair<int, unsigned>, Accumulator<AccumulateMode::color>> sums;
  with_type(positions, [&](const auto& points) {
    for (Row row = 0; row < points.count; ++row) {
      const ScreenPoint spot = drawing.projection(points[row]);
      const bool is_kept = style.kept.empty() || has_row(style.kept, row);
      if (!drawing.projection.in_view(spot) || !(is_kept || style.dims)) continue;
      PackedColor color = style(row, points[row]);
      if (drawing.highlighted && is_kept && style.codes[row] == drawing.highlighted)
        color = in_layer(color, stacking.layers);
      const int pixel =
          static_cast<int>(spot.y_px) * drawing.projection.screen_px().x + static_cast<int>(spot.x_px);
      auto& sum = sums[{pixel, layer_of(color)}];
      sum.add({{1, channel_of(color, 0), channel_of(color, 1), channel_of(color, 2)}});
      if (!adds_up)
        splats[pixel] = std::max(
            splats[pixel], depth_splat(stacking.by_rank ? rank_of(points[row], color) : spot.depth, color));
    }
  });
  for (const auto& [place, sum] : sums) {
    if (adds_up) splats[place.first] = sum.splat(place.second);
  }
  return splats;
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

TEST_P(Styled, EachPixelShowsItsHighestLayerAndNoHiddenRow) {
  expect_property(
      [&] {
        const TestCloud cloud = any_cloud();
        const int dimensions = cloud.positions().dimensions;
        const Row count = cloud.positions().count;
        const std::array sets{random_rows(count, 2, 5), random_rows(count, 3, 6), random_rows(count, 7, 7)};
        const auto maybe = [&](int set) {
          return *rc::gen::arbitrary<bool>() ? sets.at(set).words() : std::span<const std::uint64_t>();
        };
        std::vector<std::uint8_t> codes(count);
        std::iota(codes.begin(), codes.end(), 0);
        std::vector<PackedColor> own(count);
        std::ranges::transform(codes, own.begin(), [&](std::uint8_t code) { return palette.at(code); });
        Style style{.palette = palette,
                    .overlap = *rc::gen::element(Overlap::mean, Overlap::max, Overlap::top),
                    .kept = maybe(0),
                    .selected = maybe(1),
                    .matched = maybe(2),
                    .dims = *rc::gen::arbitrary<bool>()};
        style.overlap != Overlap::max&&* rc::gen::arbitrary<bool>() ? void(style.colors = own)
                                                                    : void(style.codes = codes);
        const auto points = engine->load(cloud.positions());
        maybe_sort(*points);
        style.has_same_colors = *rc::gen::arbitrary<bool>();
        if (style.has_same_colors) {
          Style earlier = style;
          earlier.kept = sets[2].words();
          earlier.selected = sets[0].words();
          points->set_style(earlier);
          maybe_sort(*points);
        }
        points->set_style(style);
        maybe_sort(*points);

        Drawing drawing{.projection = projection_for(dimensions), .form = Form::splats};
        if (!style.codes.empty() && style.mode(dimensions) == AccumulateMode::depth) drawing.highlighted = 9;
        RC_ASSERT(splats_of(*points, drawing) == layered_splats(cloud.positions(), style, drawing));
      },
      100);
}

TEST_P(Styled, OfThePointsThatCoverTheCursorThoseOfTheHighestLayerWin) {
  expect_property(
      [&] {
        const TestCloud cloud = shaped_cloud(*rc::gen::elementOf(all_shapes), 9000, {NumberType::float32, 3},
                                             *rc::gen::arbitrary<unsigned>());
        const RowSet selected = random_rows(9000, *rc::gen::element(3, 100, 3000), 6);
        const RowSet matched = random_rows(9000, *rc::gen::element(5, 200, 3000), 7);
        const auto points = engine->load(cloud.positions());
        maybe_sort(*points);
        points->set_style({.selected = selected.words(), .matched = matched.words()});

        const ScreenMetric metric{projection_for(3), {*rc::gen::inRange(0, 90) + 0.5, 30.5}, 4};
        Candidate expected = plain_answer(cloud.positions(), metric);
        for (const RowSet* layer : {&selected, &matched}) {
          const Candidate best = plain_answer(only(cloud, *layer).positions(), metric);
          if (best.key < ScreenMetric::beside) expected = best;
        }
        RC_ASSERT(points->pick_by_layer(metric) == expected);
      },
      60);
}

TEST_P(Styled, TopShowsEachCategoryInProportionHoweverCrowdedThePixel) {
  // 400 pixels of 5,000 points each, of which a tenth have the higher code and come last.
  constexpr Row pixels = 400;
  constexpr Row count = pixels * 5000;
  std::vector<Point> places(count);
  std::vector<std::uint8_t> codes(count);
  for (Row row = 0; row < count; ++row) {
    places[row] = {static_cast<double>(row % pixels) + 0.5, 0.5, 0};
    codes[row] = row >= count / 10 * 9 ? 200 : 3;
  }
  const TestCloud cloud(places, {NumberType::float32, 2});
  const auto points = engine->load(cloud.positions());
  points->set_style({.codes = codes, .overlap = Overlap::top});
  const Drawing drawing{.projection = {Probe{Point(0.0)}, {pixels, 1}}};
  const std::vector<Splat> splats = splats_of(*points, drawing);
  const auto shown = [&](PackedColor code) {
    return std::ranges::count(splats, code, [](Splat splat) { return channel_of(color_in(splat), 0); });
  };
  EXPECT_NEAR(static_cast<double>(shown(200)), 40, 20);
  EXPECT_EQ(shown(3) + shown(200), pixels);
  points->build_index({{0, 0, 0}, {pixels, 1, 0}, count}, HUGE_VAL);
  EXPECT_EQ(splats_of(*points, drawing), splats);
}

TEST_P(Styled, ASectionKeepsItsFacesAndNothingBeyondThem) {
  // The segment is 5 long, and (-0.8, 0.6) is a unit step to its left.
  const std::vector<Point> places{{0, 0, 9},    {3, 4, -9},    {-4, 3, 0},  {7, 1, 0},  {-4.01, 3, 0},
                                  {3.01, 4, 0}, {0, -0.01, 0}, {1, 1, NAN}, {NAN, 1, 0}};
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(places, layout);
    const auto points = engine->load(cloud.positions());
    points->build_index(unit_cube, HUGE_VAL);
    const std::vector<Row> expected =
        layout.dimensions == 3 ? std::vector<Row>{0, 1, 2, 3} : std::vector<Row>{0, 1, 2, 3, 7};
    EXPECT_EQ(points->select(Section{{0, 0}, {3, 4}, 10}).list(0, places.size()), expected);
  }
}

TEST_P(Styled, AFilteredSceneKeepsItsOwnColoursEvenAfterOthers) {
  const SceneChoice choice{.name = "galaxy", .count = 20'000};
  ScenePoints points(*engine, choice, 0);
  Camera camera;
  camera.set_plot_area({{0, 0}, {90, 70}});
  camera.look_from(Side::oblique);
  camera.fit(choice.bounds(), std::array{choice.bounds().min, choice.bounds().max});
  const Drawing drawing{.projection = camera.projection({90, 70})};
  const std::vector<Splat> before = splats_of(points, drawing);
  const RowSet all = RowSet::all_of(choice.count);
  for (const bool is_colored : {false, true, false}) {
    const std::vector<std::uint8_t> codes(is_colored ? choice.count : 0, 7);
    points.set_style({.codes = codes, .kept = all.words()});
    points.build_index(choice.bounds(), HUGE_VAL);
    EXPECT_EQ(splats_of(points, drawing) == before, !is_colored);
  }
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

TEST_P(Styled, ReplacedPointsAreDrawnAndPickedAsIfTheyHadBeenLoaded) {
  const auto expect_as_loaded = [&](ArrayPoints& points, const Positions& positions, bool is_colored) {
    std::vector<PackedColor> colors(is_colored ? positions.count : 0);
    std::iota(colors.begin(), colors.end(), rgb_flag);
    points.replace(positions, colors);
    const auto loaded = engine->load(positions, colors);
    const Metric metric = Distance<double>({Point(0.3, 0.6, 0)});
    RC_ASSERT(points.pick(metric).row == loaded->pick(metric).row);
    const Projection projection = projection_for(positions.dimensions);
    std::vector<Splat> splats(projection.pixels());
    std::vector<Splat> expected(projection.pixels());
    points.draw({projection, {splats.data()}, {}, Form::splats});
    loaded->draw({projection, {expected.data()}, {}, Form::splats});
    RC_ASSERT(splats == expected);
  };
  expect_property(
      [&] {
        const TestCloud first = any_cloud();
        const RowSet kept = random_rows(first.positions().count, 2, 5);
        const auto points = engine->load(first.positions());
        points->set_style({.palette = palette, .kept = kept.words()});
        maybe_sort(*points);
        const TestCloud second = any_cloud();
        expect_as_loaded(*points, second.positions(), *rc::gen::arbitrary<bool>());
      },
      30);
}

TEST_P(Styled, EveryPartOfALargeReplacementArrives) {
  const TestCloud first(10, {NumberType::float64, 3});
  const TestCloud large(1'500'001, {NumberType::float64, 3});
  const auto points = engine->load(first.positions());
  points->replace(large.positions(), {});
  for (Row row = 0; row < large.positions().count; row += 100'000) {
    const Point position = point_at(large.positions(), row);
    EXPECT_EQ(points->pick(Distance<double>({position})).row, row);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Styled, testing::ValuesIn(chunked_engines()), EngineTest::case_name);

}  // namespace

}  // namespace nearglow
