#pragma once

#include "core/bounds.h"
#include "core/point_set.h"

namespace nearglow {

/// Bounds and density estimated from a sample, for framing and shading the points.
struct Extent {
  Bounds all;
  Bounds robust_bounds;        ///< Without outliers, which would shrink the rest to a dot.
  std::vector<Point> outline;  ///< Sampled inliers: a tighter 3D fit than their box gives.
  /// The 90th-percentile density over the mean density within `robust_bounds`, projected along z.
  double clumping = 1;
};

struct Range {
  double low;
  double high;

  bool operator==(const Range&) const = default;
};

/// Outlier fences: values outside the range are outliers. `sample` must be non-empty and finite.
Range fences_of(std::vector<double> sample);

/// The typical distance between neighbours in the whole set, once its axes are stretched, going by the
/// outline. It is 0 unless the points lie on surfaces, as a scan's do.
double surface_spacing(const Extent& extent, const Point& stretch);

/// `all` without the outliers among these rows, going by a sample of them.
Bounds robust_bounds_of(PointSet& points, const RowSet& rows, const Bounds& all);

/// All of `count` rows, or `most` of them at random, in no order. They depend on nothing else.
std::vector<Row> scattered_rows(Row count, Row most);

/// The rows that measure_extent() samples from a set of `count`.
inline std::vector<Row> extent_rows(Row count) {
  return scattered_rows(count, 16'000);
}

/// Uses a fixed-size sample, so it is fast for any number of points. If `all` holds only a count and no box,
/// the sample's bounds are used instead.
Extent measure_extent(PointSet& points, Bounds all);

}  // namespace nearglow
