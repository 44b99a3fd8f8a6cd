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

  /// That row, and any others that are as near to within the keys' rounding. Measuring them gives the exact
  /// answer. If there are more than most_ties, it gives only that row.
  std::vector<Candidate> contenders(PointSet& points) const;

  static constexpr std::size_t most_ties = 1 << 16;

 private:
  /// Picks with the first metric whose keys can be trusted, and returns both.
  std::pair<Metric, PassResult> pick(PointSet& points, std::optional<Candidate> float32_best,
                                     bool wants_runner_up) const;

  Probe probe_;
};

/// See length_of.
double distance_between(const Point& a, const Point& b);

}  // namespace nearglow
