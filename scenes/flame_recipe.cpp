#include "scenes/flame_recipe.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"

namespace nearglow {

FlameRecipe::FlameRecipe(std::string name, std::vector<FlameTransform> transforms, Weights weights)
    : name_(std::move(name)), transforms_(std::move(transforms)), weights_(std::move(weights)) {
  const std::size_t count = transforms_.size();
  if (weights_.empty()) weights_.assign(count, std::vector<double>(count, 1));
  if (weights_.size() != count ||
      std::ranges::any_of(weights_, [&](const auto& row) { return row.size() != count; })) {
    throw UsageError(fmt::format("a flame of {0} transforms needs {0} rows of {0} weights", count));
  }
  for (const std::vector<double>& row : weights_) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    if (!(total > 0 && std::isfinite(total)) || std::ranges::min(row) < 0) {
      throw UsageError("each row of a flame's weights needs a positive weight and no negative ones");
    }
    // A weight of 0 repeats the threshold before it, so no draw can fall between the two.
    double sum = 0;
    for (const double weight : row) {
      sum += weight;
      thresholds_.push_back(static_cast<std::uint32_t>(sum / total * 0x1p31));
    }
  }
}

Bounds Flame::bounds() const {
  constexpr Row trials = 4000;
  std::array<std::vector<float>, 2> along;
  for (Row row = 0; row < trials; ++row) {
    const glm::vec2 point = advance(row, [] { return Walker{}; }).point;
    along[0].push_back(point.x);
    along[1].push_back(point.y);
  }
  Bounds bounds{Point(0.0), Point(0.0), 1};
  for (const int axis : {0, 1}) {
    std::ranges::sort(along.at(axis));
    const double low = along.at(axis)[trials / 100];
    const double high = along.at(axis)[trials - 1 - trials / 100];
    bounds.min[axis] = low - 0.06 * (high - low);
    bounds.max[axis] = high + 0.06 * (high - low);
  }
  return bounds;
}

}  // namespace nearglow
