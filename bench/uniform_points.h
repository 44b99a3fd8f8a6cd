#pragma once

#include <string>

#include "bench/benchmarks.h"
#include "core/error.h"
#include "core/text.h"
#include "scenes/maths.h"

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
      point[axis] = unit_fraction(random_bits(scramble(axis + 1), row) ^ scramble(axis));
    }
    return point;
  }

  Workload workload(const std::string& work, const Engine& engine) const {
    const std::string data = std::to_string(Dimensions) + "D float" + std::to_string(8 * sizeof(Number));
    return {work, engine.device_name(), data, count, static_cast<double>(count * sizeof(Value))};
  }
};

inline const Probe argmin_probe{{0.3, 0.7, 0.4}};

/// The plain loop's answer for `argmin_probe`, on all threads.
Row nearest_uniform_row(Row count, int dimensions, NumberType type);

/// Calls `measure(UniformPoints)` for each kind and count, and reports those that do not fit in memory.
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

}  // namespace nearglow::bench
