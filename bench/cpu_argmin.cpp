#include <tbb/parallel_for.h>

#include "bench/sample_points.h"

namespace nearglow::bench {
namespace {

/// The naive baseline. It does less arithmetic than the engine, which splits the cursor into high and low
/// parts for precision.
template <class Value>
[[gnu::noinline]] Row plain_loop(std::span<const Value> points, Value cursor) {
  auto least = std::numeric_limits<typename Value::value_type>::infinity();
  Row nearest = 0;
  for (Row row = 0; row < points.size(); ++row) {
    const Value step = points[row] - cursor;
    auto squared = step.x * step.x + step.y * step.y;
    if constexpr (Value::length() == 3) squared += step.z * step.z;
    if (squared < least) {
      least = squared;
      nearest = row;
    }
  }
  return nearest;
}

}  // namespace

void cpu_argmin(Engine& engine, const Options& options, Report& report) {
  for_each_uniform_set(
      options, {1'000'000, 10'000'000, 100'000'000}, [&]<class Points>(const Points& uniform) {
        using Value = typename Points::Value;
        constexpr NumberType type = number_type_of<typename Points::Number>;
        Buffer<Value> stored(uniform.count, "the points");
        tbb::parallel_for(Row{0}, uniform.count, [&](Row row) { stored[row] = uniform[row]; });
        const auto points =
            engine.load(Positions::interleaved(stored.data(), uniform.count, Points::dimensions, type));

        const Row row = nearest_uniform_row(uniform.count, Points::dimensions, type);
        report.add(
            uniform.workload("argmin", engine),
            time_all({checked("nearglow", row, [&] { return Search(argmin_probe).run(*points).value(); }),
                      threaded_read(points->positions()),
                      checked("plain loop", row,
                              [&] { return plain_loop<Value>(stored.span(), Value(argmin_probe.origin)); })},
                     1.0));
      });
}

}  // namespace nearglow::bench
