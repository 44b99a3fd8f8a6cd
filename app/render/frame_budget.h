#pragma once

#include <algorithm>

#include "core/tiles.h"

namespace nearglow {

/// Progressive rendering, so that a slow machine stays responsive. While the view moves, each frame draws the
/// LOD slice that fits its time. Once the view rests, the following frames add the other slices.
class FrameBudget {
 public:
  /// A frame's drawing should take about `budget_seconds`. `whole_seconds` is a first guess at a whole
  /// picture's.
  FrameBudget(double budget_seconds, double whole_seconds)
      : budget_seconds_(budget_seconds), step_(clamped(tile_rows * budget_seconds / whole_seconds)) {}

  void restart() { drawn_ = 0; }
  /// For a pass that drew up to here, in place of next().
  void skip_to(unsigned drawn) { drawn_ = drawn; }
  bool is_complete() const { return drawn_ == tile_rows; }

  /// The share of the points that the picture has so far.
  float share() const { return static_cast<float>(drawn_) / tile_rows; }

  LodSlice next() const {
    // Multiples of 8 rows keep slices aligned to cache lines.
    const double unit = step_ < 8 ? least_step : 8;
    return {drawn_, std::min(drawn_ + static_cast<unsigned>(std::round(step_ / unit) * unit), tile_rows)};
  }

  /// Records that next() has been drawn, and how long that took.
  void record(double seconds) {
    const LodSlice lod = next();
    drawn_ = lod.last;
    // The last slice of a picture may be a short one, which says little about a full one.
    if (lod.first > 0 && is_complete()) return;
    // The change is limited, so that one slow frame does not thin out the next.
    step_ = clamped(step_ * std::clamp(budget_seconds_ / std::max(seconds, 1e-9), 0.7, 1.5));
  }

 private:
  /// With fewer rows a tile, testing the tiles' boxes would be most of the work.
  static constexpr double least_step = 2;
  static double clamped(double step) { return std::clamp<double>(step, least_step, tile_rows); }

  double budget_seconds_;
  double step_;  ///< How many of each tile's rows fit the budget.
  unsigned drawn_ = 0;
};

}  // namespace nearglow
