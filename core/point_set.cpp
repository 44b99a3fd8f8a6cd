#include "core/point_set.h"

namespace nearglow {

std::size_t PointSetInfo::canvas_bytes(const Drawing& drawing) const {
  if (drawing.form == Form::sprites) return count * sizeof(Sprite);
  return drawing.projection.pixels() *
         (drawing.form == Form::splats ? sizeof(Splat) : accumulator_bytes(mode));
}

std::vector<Point> PointSet::points_at(std::span<const Row> rows) {
  const PointArray gathered = gather(rows);
  std::vector<Point> points(rows.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = point_at(gathered.positions(), i);
  }
  return points;
}

Bounds bounds_of(const Positions& positions) {
  Bounds bounds;
  with_type(positions, [&](const auto& points) {
    for (Row row = 0; row < points.count; ++row) {
      bounds.add(to_point(points[row]));
    }
  });
  return bounds;
}

}  // namespace nearglow
