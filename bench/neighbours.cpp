#include <nanoflann.hpp>
#include <random>

#include "bench/sample_points.h"
#include "core/neighbours.h"

namespace nearglow::bench {
namespace {

using Draw = std::function<double()>;
using Distribution = std::function<Point(const Draw& uniform, const Draw& normal)>;

Point in_cube(const Draw& uniform, const Draw& /*normal*/) {
  return {uniform(), uniform(), uniform()};
}

Point in_clusters(const Draw& uniform, const Draw& normal) {
  const auto cluster = static_cast<Row>(64 * uniform());
  const auto trait = [&](std::uint32_t which) -> double {
    return unit_fraction(random_bits(hash32(which), cluster));
  };
  return Point(trait(1), trait(2), trait(3)) +
         Point(normal(), normal(), normal()) * (0.005 + 0.03 * trait(4));
}

struct RandomPoints {
  RandomPoints(const Distribution& distribution, Row count, unsigned seed) : values(count) {
    std::mt19937_64 random(seed);
    std::normal_distribution<double> bell;
    const Draw uniform = [&] { return std::generate_canonical<double, 53>(random); };
    const Draw normal = [&] { return bell(random); };
    std::ranges::generate(values, [&] { return glm::vec3(distribution(uniform, normal)); });
  }

  Positions positions() const {
    return Positions::interleaved(values.data(), values.size(), 3, NumberType::float32);
  }

  // nanoflann's dataset adaptor.
  std::size_t kdtree_get_point_count() const { return values.size(); }
  float kdtree_get_pt(std::size_t row, std::size_t axis) const { return (&values[row].x)[axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

  std::vector<glm::vec3> values;
};

using KdTree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, RandomPoints>,
                                                   RandomPoints, 3, std::uint32_t>;

void time_against_nanoflann(Engine& engine, const char* name, const Distribution& distribution, Row count,
                            Report& report) {
  const RandomPoints points(distribution, count, 1);
  const RandomPoints places(distribution, count, 2);
  Progress progress;
  const ProgressRange unwatched(progress);
  std::unique_ptr<NeighbourIndex> index;
  std::optional<KdTree> tree;
  const auto add = [&](const std::string& work, std::function<void()> ours, std::function<void()> theirs) {
    report.add({"neighbours", engine.device_name(), std::string(name) + ", " + work, count},
               time_all({{"nearglow", std::move(ours)}, {"nanoflann", std::move(theirs)}}, 0, 1));
  };
  add(
      "build", [&] { index = engine.index(points.positions(), nullptr, unwatched); },
      [&] { tree.emplace(3, points, nanoflann::KDTreeSingleIndexAdaptorParams(16)); });

  for (const Row k : {1, 8, 32}) {
    Buffer<double> distances(count * k, "the answers");
    Buffer<Row> rows(count * k, "the answers");
    Buffer<float> squares(count * k, "the answers");
    Buffer<std::uint32_t> narrow_rows(count * k, "the answers");
    const auto ask_tree = [&](Row first, Row last) {
      for (Row place = first; place < last; ++place) {
        tree->knnSearch(&places.values[place].x, k, &narrow_rows[place * k], &squares[place * k]);
      }
    };
    add(
        "k = " + std::to_string(k),
        [&] {
          index->search(places.positions(), NeighbourQuery::nearest(k, {distances.data(), rows.data()}),
                        unwatched);
        },
        [&] { in_parallel(count, 1024, unwatched, ask_tree); });
    // nanoflann rounds and breaks ties its own way, so the answers are compared by their distances.
    Row differing = 0;
    for (Row i = 0; i < count * k; ++i) {
      differing += std::abs(std::sqrt(squares[i]) - distances[i]) <= 1e-6 * distances[i] ? 0 : 1;
    }
    require_answer("the number of distances that differ from nanoflann's", differing, 0);
  }
}

void time_nearest_hundred(Engine& engine, const SceneChoice& choice, Report& report) {
  const auto points = still_points(engine, choice);
  const Picks picks(*points, 20);
  std::vector<Row> last_rows;
  for (const Point& place : picks.places()) {
    last_rows.push_back(nearest_neighbours(*points, place, 100).back().row);
  }
  points->build_index(choice.bounds(), HUGE_VAL);
  const auto ask = [&, turn = std::size_t{0}]() mutable {
    turn = (turn + 1) % last_rows.size();
    require_answer("nearglow", nearest_neighbours(*points, picks.places()[turn], 100).back().row,
                   last_rows[turn]);
  };
  report.add({"the window's 100 nearest", engine.device_name(), choice.name, choice.count},
             time_all({{"nearglow", ask}}));
}

/// Builds an index of points from the host, and finds 8 for as many places.
Contender indexing_and_asking(Engine& engine, const Distribution& distribution, Row count,
                              const std::string& name) {
  constexpr Row k = 8;
  const auto points = std::make_shared<RandomPoints>(distribution, count, 1);
  const auto places = std::make_shared<RandomPoints>(distribution, count, 2);
  const bool is_filtered = name.starts_with("filtered");
  for (glm::vec3& place : places->values) {
    if (name == "far places") place = (place - 0.5F) * 1e7F;
  }
  const auto distances = std::make_shared<std::vector<double>>(count * k);
  const auto rows = std::make_shared<std::vector<Row>>(count * k);
  const auto kept = std::make_shared<RowSet>(count);
  for (Row row = 0; row < count; ++row) {
    if (!is_filtered || points->values[row].x < 0.01) kept->add(row);
  }
  std::pair<double, Row> expected(HUGE_VAL, 0);
  for (const Row row : kept->list(0, count)) {
    expected = std::min(expected, {distance_between(points->values[row], places->values[0]), row});
  }
  return checked(format_count(count) + " of each", expected.second, [=, &engine] {
    Progress unwatched;
    engine.index(points->positions(), kept.get(), ProgressRange(unwatched))
        ->search(places->positions(), NeighbourQuery::nearest(k, {distances->data(), rows->data()}),
                 ProgressRange(unwatched));
    return rows->front();
  });
}

}  // namespace

void neighbours(Engine& engine, const Options& options, Report& report) {
  const bool is_gpu = engine.backend() == Backend::cuda;
  for (const Row count : options.counts_or({is_gpu ? 1'000'000'000U : 100'000'000U})) {
    for (const char* name : {"uniform", "clusters", "galaxy"}) {
      try {
        time_nearest_hundred(engine, {name, count}, report);
      } catch (const OutOfMemory& error) {
        Report::skip(name, error.what());
      }
    }
  }
  for (const Row count : is_gpu ? std::vector<Row>() : options.counts_or({10'000'000})) {
    time_against_nanoflann(engine, "uniform", in_cube, count, report);
    time_against_nanoflann(engine, "clustered", in_clusters, count, report);
  }
}

void awkward_neighbours(Engine& engine, const Options& options, Report& report) {
  const std::vector<std::pair<std::string, Distribution>> cases{
      {"uniform", in_cube},
      {"all equal", [](const Draw&, const Draw&) { return Point(1.0); }},
      {"two tight clusters, far apart",
       [](const Draw& uniform, const Draw& normal) {
         return in_cube(uniform, normal) + Point(uniform() < 0.5 ? 0 : 1e5, 0, 0);
       }},
      {"a line", [](const Draw& uniform, const Draw&) { return Point(uniform()); }},
      {"a coarse grid",
       [](const Draw& uniform, const Draw& normal) { return glm::floor(20.0 * in_cube(uniform, normal)); }},
      {"outliers",
       [](const Draw& uniform, const Draw& normal) {
         return in_cube(uniform, normal) * (uniform() < 0.001 ? std::pow(1e30, uniform()) : 1);
       }},
      {"far places", in_cube},
      {"filtered to a slab", in_cube}};
  for (const Row count : options.counts_or({200'000})) {
    for (const auto& [name, distribution] : cases) {
      report.add({"ten times the points and places", engine.device_name(), name, count},
                 time_all({indexing_and_asking(engine, distribution, count, name),
                           indexing_and_asking(engine, distribution, 10 * count, name)},
                          0.1, 3));
    }
  }
}

}  // namespace nearglow::bench
