#include "tests/support/cloud.h"

#include "core/offset.h"

namespace nearglow {

void TestCloud::set(Row row, const Point& point) {
  const Positions layout = positions();
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    const Row index = row * layout.dimensions + axis;
    if (layout.type == NumberType::float32) {
      array_.coordinates<float>()[index] = to_float(point[axis]);
    } else {
      array_.coordinates<double>()[index] = point[axis];
    }
  }
}

long double exact_distance(const Point& a, const Point& b) {
  long double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const long double step = static_cast<long double>(a[axis]) - b[axis];
    squared += step * step;
  }
  return std::sqrt(squared);
}

std::optional<Row> exact_nearest(const Positions& positions, const Point& target) {
  std::optional<Row> nearest;
  long double least = 0;
  for (Row row = 0; row < positions.count; ++row) {
    const Point point = point_at(positions, row);
    if (!is_finite(point)) continue;
    const long double distance = exact_distance(point, target);
    if (!nearest || distance < least) {
      nearest = row;
      least = distance;
    }
  }
  return nearest;
}

}  // namespace nearglow
