#include "app/pacer.h"

#include <algorithm>

namespace nearglow {
namespace {

/// A smaller portion would read the same cache lines and the same boxes.
constexpr double least_step = 8;

}  // namespace

Pacer::Pacer(double budget_seconds, double whole_seconds)
    : budget_seconds_(budget_seconds),
      step_(whole_seconds <= budget_seconds
                ? tile_rows
                : std::max(least_step, tile_rows * budget_seconds / whole_seconds)) {}

Portion Pacer::next() const {
  // Whole multiples of the least step keep every portion on the boundaries of cache lines.
  const auto step = static_cast<unsigned>(std::round(step_ / least_step) * least_step);
  return {drawn_, std::min(drawn_ + step, tile_rows)};
}

void Pacer::record(double seconds) {
  const Portion portion = next();
  drawn_ = portion.last;
  // The last portion of a picture may be a short one, which says little about a full one.
  if (portion.first > 0 && is_complete()) return;
  // In moderate steps, so that one slow frame does not thin out the next.
  const double change = std::clamp(budget_seconds_ / std::max(seconds, 1e-9), 0.7, 1.5);
  step_ = std::clamp<double>(step_ * change, least_step, tile_rows);
}

}  // namespace nearglow
