#pragma once

#include <optional>
#include <random>
#include <vector>

#include "core/bounds.h"
#include "core/point_array.h"

namespace nearglow {

struct Layout {
  NumberType type;
  int dimensions;
};

inline constexpr std::array<Layout, 4> all_layouts{
    {{NumberType::float32, 2}, {NumberType::float32, 3}, {NumberType::float64, 2}, {NumberType::float64, 3}}};

/// Points for a test to fill and search.
class TestCloud {
 public:
  /// Random points in the box from (1, 1, 1) to (2, 2, 2).
  TestCloud(Row count, Layout layout, unsigned seed = 1) : array_(count, layout.dimensions, layout.type) {
    std::minstd_rand random(seed);
    const auto next = [&] { return 1 + static_cast<double>(random()) * 0x1p-31; };
    for (Row row = 0; row < count; ++row) {
      set(row, {next(), next(), next()});
    }
  }

  TestCloud(const std::vector<Point>& points, Layout layout)
      : array_(points.size(), layout.dimensions, layout.type) {
    for (Row row = 0; row < points.size(); ++row) {
      set(row, points[row]);
    }
  }

  void set(Row row, const Point& point);

  Positions positions() const { return array_.positions(); }

 private:
  PointArray array_;
};

/// The distance in long double, whose range no square of a double can leave.
long double exact_distance(const Point& a, const Point& b);

/// The row that a search in more than float64's precision finds.
std::optional<Row> exact_nearest(const Positions& positions, const Point& target);

}  // namespace nearglow
