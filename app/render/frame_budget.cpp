#include "app/render/frame_budget.h"

#include <algorithm>

namespace nearglow {
namespace {

/// With less, testing the tiles' boxes would be most of the work.
constexpr double least_step = 2;

}  // namespace

FrameBudget::FrameBudget(double budget_seconds, double whole_seconds)
    : budget_seconds_(budget_seconds),
      step_(whole_seconds <= budget_seconds
                ? tile_rows
                : std::max(least_step, tile_rows * budget_seconds / whole_seconds)) {}

LodSlice FrameBudget::next() const {
  // Whole multiples of 8 keep portions on the boundaries of cache lines.
  const double unit = step_ < 8 ? least_step : 8;
  const auto step = static_cast<unsigned>(std::round(step_ / unit) * unit);
  return {drawn_, std::min(drawn_ + step, tile_rows)};
}

void FrameBudget::record(double seconds) {
  const LodSlice lod = next();
  drawn_ = lod.last;
  // The last portion of a picture may be a short one, which says little about a full one.
  if (lod.first > 0 && is_complete()) return;
  // In moderate steps, so that one slow frame does not thin out the next.
  const double change = std::clamp(budget_seconds_ / std::max(seconds, 1e-9), 0.7, 1.5);
  step_ = std::clamp<double>(step_ * change, least_step, tile_rows);
}

}  // namespace nearglow
