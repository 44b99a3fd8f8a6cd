#include "bench/sample_points.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace nearglow::bench {

Row nearest_uniform_row(Row count, int dimensions, NumberType type) {
  const auto search = [&]<class Number, int Dimensions>(const TypedPositions<Number, Dimensions>&) {
    const UniformPoints<Number, Dimensions> points{count};
    const Distance<Number> distance(argmin_probe);
    const auto scan = [&](const tbb::blocked_range<Row>& rows, Candidate best) {
      for (Row row = rows.begin(); row < rows.end(); ++row) {
        best = std::min(best, {distance(points[row]), row});
      }
      return best;
    };
    return tbb::parallel_reduce(tbb::blocked_range<Row>(0, count), Candidate{}, scan,
                                [](Candidate a, Candidate b) { return std::min(a, b); });
  };
  return with_type({.dimensions = dimensions, .type = type}, search).row;
}

}  // namespace nearglow::bench
