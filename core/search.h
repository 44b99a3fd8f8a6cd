#pragma once

#include <optional>

#include "core/point_set.h"

namespace nearglow {

/// Finds the point that a float64 search would find, at float32's speed wherever that is safe.
class Search {
 public:
  explicit Search(const Probe& probe);

  /// The metric to try first on float32 points. A pass that moves the points can evaluate it too.
  Distance<float> float32_metric() const { return Distance<float>(probe_); }

  /// The nearest row, or none if no row has a position. `float32_best` saves the first scan, if the caller
  /// has applied float32_metric() already.
  std::optional<Row> run(PointSet& points, std::optional<Candidate> float32_best = std::nullopt) const;

 private:
  Probe probe_;
};

/// Euclidean, with no overflow or underflow on the way.
double distance_between(const Point& a, const Point& b);

}  // namespace nearglow
