#pragma once

#include <span>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// A k-d tree over a sample, whose leaves hold about equal shares of the points wherever those lie.
class Partition {
 public:
  /// The tree has 2^depth leaves. The sample's points must be finite, and may be few or none.
  Partition(std::vector<Point> sample, int dimensions, int depth);

  int depth() const { return depth_; }

  /// What each axis is multiplied by before lengths are compared. They are equal unless the axes differ so
  /// much that they must have different units.
  const Point& weights() const { return weights_; }

  /// Writes the leaf of each point, whose coordinates are interleaved, and any leaf for one that is not
  /// finite. It is fastest if consecutive points lie close, as a scanner's do.
  void find_leaves(std::span<const double> coordinates, std::uint32_t* leaves) const;

 private:
  struct Split {
    double at = HUGE_VAL;
    int axis = 0;
  };

  void split(std::size_t node, std::span<Point> sample);

  std::size_t dimensions_;
  int depth_;
  Point weights_{1.0};
  std::vector<Split> splits_;  ///< The root is 1, and the children of n are 2n and 2n + 1.
};

}  // namespace nearglow
