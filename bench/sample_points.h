#pragma once

#include <string>

#include "bench/benchmarks.h"
#include "core/error.h"
#include "core/search.h"
#include "core/text.h"
#include "scenes/scene_array.h"

namespace nearglow::bench {

/// Random points in the unit square or cube, computed and not stored.
template <class NumberT, int Dimensions>
struct UniformPoints {
  using Number = NumberT;
  using Value = Vec<Number, Dimensions>;
  static constexpr int dimensions = Dimensions;

  Row count;

  NEARGLOW_PORTABLE Value operator[](Row row) const {
    Value point;
    for (int axis = 0; axis < Dimensions; ++axis) {
      point[axis] = unit_fraction(random_bits(hash32(axis + 1), row) ^ hash32(axis));
    }
    return point;
  }

  Workload workload(const std::string& work, const Engine& engine) const {
    const std::string data = std::to_string(Dimensions) + "D float" + std::to_string(8 * sizeof(Number));
    return {work, engine.device_name(), data, count, static_cast<double>(count * sizeof(Value))};
  }
};

inline const Probe argmin_probe{{0.3, 0.7, 0.4}};

/// The reference answer for `argmin_probe`, from a plain multithreaded loop.
Row nearest_uniform_row(Row count, int dimensions, NumberType type);

/// Calls `measure(UniformPoints)` for each point type and count, and skips sets that do not fit in memory.
template <class Measure>
void for_each_uniform_set(const Options& options, const std::vector<Row>& usual_counts,
                          const Measure& measure) {
  const auto each_count = [&]<class Points>(Points points) {
    for (const Row count : options.counts_or(usual_counts)) {
      points.count = count;
      try {
        measure(points);
      } catch (const OutOfMemory& error) {
        Report::skip(counted(count, "point"), error.what());
      }
    }
  };
  each_count(UniformPoints<float, 2>{});
  if (options.headline_only) return;
  each_count(UniformPoints<float, 3>{});
  each_count(UniformPoints<double, 2>{});
  each_count(UniformPoints<double, 3>{});
}

/// A scene's points at time 0, not yet indexed.
inline std::unique_ptr<SceneArray> still_points(Engine& engine, const SceneChoice& choice) {
  auto points = engine.allocate(choice.count, choice.dimensions());
  points->move(choice.at(0), {});
  return points;
}

/// The same points as a large file's would be.
std::shared_ptr<const PackedSet> packed_copy(PointSet& points);

/// Random query positions in the unit square, with reference answers from a brute-force scan.
class Picks {
 public:
  Picks(PointSet& unsorted, std::size_t count) {
    for (Row i = 0; i < count; ++i) {
      places_.emplace_back(unit_fraction(random_bits(7, 2 * i)), unit_fraction(random_bits(7, 2 * i + 1)), 0);
      rows_.push_back(Search({places_.back()}).run(unsorted).value());
    }
  }

  const std::vector<Point>& places() const { return places_; }

  /// A contender that queries a different position on each run, so that no run finds its tiles in a cache.
  Contender round_robin(const std::string& name, PointSet& points) const {
    return {name, [this, name, &points, turn = std::size_t{0}]() mutable {
              turn = (turn + 1) % places_.size();
              require_answer(name, Search({places_[turn]}).run(points).value(), rows_[turn]);
            }};
  }

 private:
  std::vector<Point> places_;
  std::vector<Row> rows_;
};

}  // namespace nearglow::bench
