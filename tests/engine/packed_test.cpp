// Packed points give the same rows and pixels as an array of the same points, whatever their pages and
// budgets.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <thread>

#include "core/camera.h"
#include "core/neighbours.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"
#include "tests/support/engines.h"
#include "tests/support/packing.h"
#include "tests/support/property.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

template <class Number>
Number any_in(Number first, Number last) {
  return *rc::gen::resize(100, rc::gen::inRange(first, last));
}

std::string differences(const std::vector<Splat>& splats, const std::vector<Splat>& expected) {
  std::string text;
  for (std::size_t pixel = 0; pixel < splats.size() && text.size() < 250; ++pixel) {
    if (splats[pixel] != expected[pixel])
      text += fmt::format("pixel {} is {:x}, not {:x}. ", pixel, splats[pixel], expected[pixel]);
  }
  return text;
}

/// One cloud, as an array on the CPU and packed on the engine under test.
struct Twins {
  Bounds bulk = unit_cube;
  TestCloud cloud{0, all_layouts[0]};
  std::vector<PackedColor> colors;
  std::unique_ptr<PointSet> plain;
  std::unique_ptr<PointSet> paged;

  std::vector<std::uint8_t> codes;
  std::vector<RowSet> row_sets;
  Palette palette{};

  int dimensions() const { return cloud.positions().dimensions; }
  Row count() const { return cloud.positions().count; }

  Point any_place() const {
    const auto share = [] { return any_in(-100, 1100) / 1000.0; };
    const Point place = bulk.min + (bulk.max - bulk.min) * Point(share(), share(), share());
    return {place.x, place.y, dimensions() == 3 ? place.z : 0};
  }

  /// From far enough for whole tiles to share a pixel, to so close that most are out of view.
  Projection any_projection() const {
    const Area area{{0, 0}, *rc::gen::element(glm::ivec2(90, 70), glm::ivec2(7, 5), glm::ivec2(23, 31))};
    const Point centre = any_place();
    const Point half_size = bulk.half_size() * *rc::gen::element(1.0, 1.0, 0.3, 0.01, 6.0);
    const Bounds seen{centre - half_size, centre + half_size, 2};
    if (dimensions() == 2) return View::fitting(seen, area).projection(area.size_px);
    Camera camera;
    camera.perspective = *rc::gen::arbitrary<bool>();
    camera.set_plot_area(area);
    camera.look_from(*rc::gen::element(Side::oblique, Side::top));
    camera.fit(seen, std::array{seen.min, seen.max});
    return camera.projection(area.size_px);
  }

  HeightColors heights() const { return {2, bulk.min.z, 1 / (bulk.max.z - bulk.min.z)}; }

  void give_any_style() {
    std::minstd_rand random(*rc::gen::arbitrary<unsigned>());
    std::ranges::generate(palette, [&] { return rgb_flag | static_cast<PackedColor>(random() & 0xFFFFFF); });
    codes.resize(*rc::gen::arbitrary<bool>() ? count() : 0);
    std::ranges::generate(codes, [&] { return static_cast<std::uint8_t>(random() % 7 * 51); });
    row_sets.assign(3, RowSet(count()));
    const auto any_rows = [&](RowSet& rows) {
      const unsigned one_in = *rc::gen::element(0, 0, 1, 2, 300, 1'000'000);
      for (Row row = 0; row < count() && one_in > 0; ++row) {
        if (random() % one_in == 0) rows.add(row);
      }
      return one_in > 0 ? std::as_const(rows).words() : std::span<const std::uint64_t>();
    };
    Style style{.palette = palette,
                .codes = codes,
                .height_colors = heights(),
                .overlap = codes.empty() && colors.empty()
                               ? Overlap::mean
                               : *rc::gen::element(Overlap::mean, Overlap::max, Overlap::top),
                .kept = any_rows(row_sets[0]),
                .selected = any_rows(row_sets[1]),
                .matched = any_rows(row_sets[2]),
                .dims = *rc::gen::arbitrary<bool>()};
    paged->set_style(style);
    if (codes.empty()) style.colors = colors;
    plain->set_style(style);
  }

  Drawing any_drawing() const {
    Drawing drawing{any_projection(), {}, heights(), Form::splats};
    if (!codes.empty() && *rc::gen::arbitrary<bool>()) drawing.highlighted = 51;
    return drawing;
  }
};

class Packed : public EngineTest {
 protected:
  void TearDown() override {
    set_gpu_budget(UINT64_MAX);
    EngineTest::TearDown();
  }

  /// Coordinates as a LAS file has them, far from zero.
  static Lattices snap_to_a_lattice(Twins& twins) {
    const LatticeAxis lattice = *rc::gen::element(LatticeAxis{1, 0, 1000}, LatticeAxis{25, 5, 1e5},
                                                  LatticeAxis{0.0137, 412'345.678912, 1});
    for (Row row = 0; row < twins.count(); ++row) {
      Point point = point_at(twins.cloud.positions(), row);
      for (int axis = 0; axis < 3; ++axis) {
        const double steps = (point[axis] * lattice.divisor - lattice.offset) / lattice.scale;
        point[axis] = lattice.coordinate(std::round(steps));
      }
      twins.cloud.set(row, point);
    }
    return {{{lattice, lattice, lattice}}, {{0, 0}}};
  }

  Twins any_twins() {
    Twins twins;
    const Layout layout = *rc::gen::elementOf(all_layouts);
    const bool is_wide = layout.type == NumberType::float64;
    const double size = is_wide ? *rc::gen::element(1.0, 30.0, 2000.0) : 1;
    const double corner = *rc::gen::element(0.0, -size / 2, is_wide ? 4e6 : 100.0);
    twins.bulk = {Point(corner), Point(corner + size), 2};
    const Row count = *rc::gen::element<Row>(any_in<Row>(1, 600), any_in<Row>(600, 30'000), 30'000);
    twins.cloud = shaped_cloud(*rc::gen::elementOf(all_shapes), count, layout,
                               *rc::gen::arbitrary<unsigned>(), size, corner);
    const Lattices lattices = is_wide && any_in(0, 4) > 0 ? snap_to_a_lattice(twins) : Lattices();
    twins.colors.resize(*rc::gen::arbitrary<bool>() ? count : 0);
    for (Row row = 0; row < twins.colors.size(); ++row) {
      twins.colors[row] = rgb_flag | (hash_of_row(row + 1) & 0x7F0FFF);
    }

    const PackingLimits limits{*rc::gen::element<std::uint64_t>(1, 5 << 20, UINT64_MAX),
                               {folder.path()},
                               *rc::gen::element<Row>(700, 1 << 20),
                               *rc::gen::element(1U, 3U, Page::most_tiles)};
    const auto set = packed(twins.cloud.positions(), twins.colors, limits, lattices);
    // Points that are all float32 numbers are float32, as a file's are.
    if (set->index().type != layout.type) {
      const TestCloud wide =
          std::exchange(twins.cloud, TestCloud(count, {set->index().type, layout.dimensions}));
      for (Row row = 0; row < count; ++row) {
        twins.cloud.set(row, point_at(wide.positions(), row));
      }
    }
    RC_LOG() << layout.dimensions << "D, " << set->pages().size() << " pages, " << lattices.all.size()
             << " lattices\n";
    twins.plain = cpu->load(twins.cloud.positions(), twins.colors);
    set_gpu_budget(*rc::gen::element<std::uint64_t>(5'000'000, UINT64_MAX));
    twins.paged = engine->load(set);
    if (*rc::gen::arbitrary<bool>()) twins.give_any_style();
    return twins;
  }

  ScratchFolder folder;
  std::unique_ptr<Engine> cpu = make_cpu_engine();
};

TEST_P(Packed, EveryPixelIsThatOfThePlainPointsInOnePassOrInSlices) {
  expect_property(
      [&] {
        const Twins twins = any_twins();
        for (int view = 0; view < 3; ++view) {
          Drawing drawing = twins.any_drawing();
          const std::vector<Splat> expected = splats_of(*twins.plain, drawing);
          RC_ASSERT(differences(splats_of(*twins.paged, drawing), expected) == "");

          std::vector<Splat> splats(expected.size());
          drawing.canvas = {splats.data()};
          const unsigned step = *rc::gen::element(1U, 7U, 100U, tile_rows);
          for (drawing.lod.last = 0; drawing.lod.last < tile_rows;) {
            drawing.lod = {drawing.lod.last, std::min(drawing.lod.last + step, tile_rows)};
            twins.paged->without_waiting([&] { drawing.lod = twins.paged->pass({.draw = drawing}).drawn; });
          }
          RC_ASSERT(differences(splats, expected) == "");
        }
      },
      120);
}

TEST_P(Packed, SpritesAreThoseOfThePlainPoints) {
  expect_property(
      [&] {
        const Twins twins = any_twins();
        Drawing drawing = twins.any_drawing();
        drawing.form = Form::sprites;
        const auto drawn_by = [&](PointSet& points) {
          std::vector<Sprite> sprites(twins.count());
          drawing.canvas = {sprites.data()};
          points.draw(drawing);
          std::vector<std::tuple<float, float, float, PackedColor>> drawn;
          for (const auto& [x_px, y_px, depth, color] : sprites) {
            if (x_px != far_off_px) drawn.emplace_back(x_px, y_px, depth, color);
          }
          return drawn;
        };
        RC_ASSERT(drawn_by(*twins.paged) == drawn_by(*twins.plain));
      },
      25);
}

TEST_P(Packed, PicksAndNeighboursAreThoseOfThePlainPointsWithOrWithoutWaiting) {
  expect_property(
      [&] {
        const Twins twins = any_twins();
        for (int turn = 0; turn < 4; ++turn) {
          const Point place = twins.any_place();
          std::vector<Metric> metrics{Distance<double>({place})};
          if (twins.paged->info().type == NumberType::float32) metrics.emplace_back(Distance<float>({place}));
          if (twins.dimensions() == 3) {
            const Projection projection = twins.any_projection();
            metrics.emplace_back(ScreenMetric{projection, glm::vec2(projection.screen_px()) * 0.43F, 1.5F,
                                              any_in(0U, twins.plain->info().stacking.layers)});
          }
          for (const Metric& metric : metrics) {
            Candidate best;
            while (!twins.paged->without_waiting([&] { best = twins.paged->pick(metric); }))
              std::this_thread::yield();
            RC_ASSERT(best == twins.plain->pick(metric));
            RC_ASSERT(twins.paged->pick(metric) == best);
            if (best) RC_ASSERT(twins.paged->position_of(best.row) == twins.plain->position_of(best.row));
          }
          const auto nearest_in = [&](PointSet& points) {
            std::vector<std::pair<Row, double>> found;
            for (const Neighbour& one : nearest_points(points, place, 9)) {
              found.emplace_back(one.row, one.distance);
            }
            return found;
          };
          RC_ASSERT(nearest_in(*twins.paged) == nearest_in(*twins.plain));
        }
      },
      80);
}

TEST_P(Packed, PositionsAndSelectionsAreThoseOfThePlainPoints) {
  expect_property(
      [&] {
        const Twins twins = any_twins();
        const PointArray all = twins.paged->gather(RowRange{0, twins.count()});
        for (Row row = 0; row < twins.count(); ++row) {
          const Point given = point_at(twins.cloud.positions(), row);
          const Point kept = point_at(all.positions(), row);
          const auto bits_of = [](const Point& point) {
            return std::bit_cast<std::array<std::uint64_t, 3>>(point);
          };
          RC_ASSERT((is_finite(given) ? bits_of(kept) == bits_of(given) : !is_finite(kept)));
        }
        const Polygon triangle(std::array<glm::dvec2, 3>{{{2, 1}, {60, 3}, {5, 44}}});
        const Lasso lasso{twins.any_projection(), triangle.outline()};
        RC_ASSERT(twins.paged->select(lasso) == twins.plain->select(lasso));
        const Section section{twins.any_place(), twins.any_place(), twins.bulk.half_size().x / 5};
        RC_ASSERT(twins.paged->select(section) == twins.plain->select(section));
      },
      40);
}

INSTANTIATE_TEST_SUITE_P(Engines, Packed, testing::ValuesIn(default_engines()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
