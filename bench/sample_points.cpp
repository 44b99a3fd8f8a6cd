#include "bench/sample_points.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include "core/extent.h"
#include "packed/packer.h"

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

std::shared_ptr<const PackedSet> packed_copy(PointSet& points) {
  const PointSetInfo info = points.info();
  Packer packer({info.count, info.dimensions, points.points_at(extent_rows(info.count))});
  Progress unwatched;
  constexpr Row part_rows = 1 << 26;
  for (Row first = 0; first < info.count; first += part_rows) {
    PointArray part = points.gather(RowRange{first, std::min(part_rows, info.count - first)});
    in_parallel(part.positions().count, 1 << 16, ProgressRange(unwatched), [&](Row begin, Row end) {
      const std::span some =
          part.coordinates<float>().subspan(begin * info.dimensions, (end - begin) * info.dimensions);
      packer.add(first + begin, std::vector<double>(some.begin(), some.end()), {});
    });
  }
  return packer.finish(false, "", ProgressRange(unwatched));
}

}  // namespace nearglow::bench
