#pragma once

#include <glm/geometric.hpp>

#include "core/box.h"

namespace nearglow {

/// A cross-section: the upright slab within half of `width` on either side of a segment, with its faces.
struct Section {
  /// Along the two level axes, in their order: x and y if z is up.
  glm::dvec2 from{0};
  glm::dvec2 to{0};
  double width = 0;
  int up_axis = 2;

  bool operator==(const Section&) const = default;

  bool is_valid() const { return width > 0 && length() > 0 && std::isfinite(width * length() * length()); }
  double length() const { return glm::distance(from, to); }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE glm::dvec2 level_part(Vec<Number, Dimensions> point) const {
    if constexpr (Dimensions == 2) {
      return point;
    } else {
      return {up_axis == 0 ? +point.y : +point.x, up_axis == 2 ? +point.y : +point.z};
    }
  }

  Point point_at(glm::dvec2 level, double height) const {
    return up_axis == 0   ? Point(height, level)
           : up_axis == 1 ? Point(level.x, height, level.y)
                          : Point(level, height);
  }

  /// A unit vector across the slab, to the left of the segment.
  glm::dvec2 across() const { return glm::dvec2(from.y - to.y, to.x - from.x) / length(); }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE bool takes(Vec<Number, Dimensions> point) const {
    for (int axis = 0; axis < Dimensions; ++axis) {
      if (!std::isfinite(point[axis])) return false;
    }
    const glm::dvec2 segment = to - from;
    const glm::dvec2 step = level_part(point) - from;
    const double squared_length = segment.x * segment.x + segment.y * segment.y;
    const double along = step.x * segment.x + step.y * segment.y;
    const double aside = step.y * segment.x - step.x * segment.y;
    return along >= 0 && along <= squared_length && 2 * std::abs(aside) <= width * std::sqrt(squared_length);
  }

  /// False only if it takes no point of the box. These are the operations of takes(), on intervals.
  template <class Number, int Dimensions>
  bool may_take(const Box<Number, Dimensions>& box) const {
    const glm::dvec2 segment = to - from;
    const glm::dvec2 low = level_part(box.min) - from;
    const glm::dvec2 high = level_part(box.max) - from;
    const Interval<double> x{low.x, high.x};
    const Interval<double> y{low.y, high.y};
    const double squared_length = segment.x * segment.x + segment.y * segment.y;
    const Interval<double> along = x * segment.x + y * segment.y;
    const Interval<double> aside = y * segment.x + x * -segment.y;
    return !(along.high < 0 || along.low > squared_length ||
             2 * aside.gap() > width * std::sqrt(squared_length));
  }
};

}  // namespace nearglow
