#pragma once

#include "core/tiles.h"

namespace nearglow {

/// Decides how much of a picture each frame draws, so that a slow machine stays responsive: while the view
/// moves every frame starts afresh with what fits, and once it rests the following frames add the remainder.
class FrameBudget {
 public:
  /// A frame's drawing should take about `budget_seconds`. `whole_seconds` is a first guess at a whole
  /// picture's.
  FrameBudget(double budget_seconds, double whole_seconds);

  void restart() { drawn_ = 0; }
  void complete() { drawn_ = tile_rows; }
  bool is_complete() const { return drawn_ == tile_rows; }

  /// The share of the points that the picture has so far.
  float share() const { return static_cast<float>(drawn_) / tile_rows; }

  LodSlice next() const;

  /// Records that next() has been drawn, and how long that took.
  void record(double seconds);

 private:
  double budget_seconds_;
  double step_;  ///< How many of each tile's rows fit the budget.
  unsigned drawn_ = 0;
};

}  // namespace nearglow
