#include "core/point_array.h"

#include "core/text.h"

namespace nearglow {

PointArray::PointArray(Row count, int dimensions, NumberType type)
    : count_(count), dimensions_(dimensions), type_(type) {
  const std::string what = counted(count, "point");
  const std::size_t point_bytes = dimensions * size_of(type);
  require_host_memory(count, point_bytes, what);  // Past this line the product cannot overflow.
  bytes_ = Buffer<std::byte>(count * point_bytes, what);
}

PointArray PointArray::copy_of(const Positions& positions) {
  PointArray copy(positions.count, positions.dimensions, positions.type);
  with_type(positions, [&]<class Points>(const Points& points) {
    auto* out = copy.values<Points>();
    for (Row row = 0; row < points.count; ++row) {
      out[row] = points[row];
    }
  });
  return copy;
}

}  // namespace nearglow
