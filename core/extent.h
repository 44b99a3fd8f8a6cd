#pragma once

#include "core/bounds.h"
#include "core/point_set.h"

namespace nearglow {

/// What a first look at some points shows, for framing and shading them.
struct Extent {
  Bounds all;
  Bounds robust_bounds;  ///< Without the strays that would shrink the rest to a dot.
  std::vector<Point>
      outline;  ///< A sample of the bulk, whose shape a 3D view fits more closely than its box.
  /// How many times denser than the bulk's average its dense parts are, seen along z.
  double clumping = 1;
};

struct Range {
  double low;
  double high;

  bool operator==(const Range&) const = default;
};

/// Past these, a value is a stray. `sample` must have some values, all finite.
Range fences_of(std::vector<double> sample);

/// Looks at a sample of a fixed size, so it is quick for any number of points. `all` is their bounds, or only
/// their number, and then the sample's bounds stand in.
Extent measure_extent(PointSet& points, Bounds all);

}  // namespace nearglow
