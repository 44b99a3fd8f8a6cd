#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scenes/flame.h"

namespace nearglow {

/// Owns a flame's tables.
class FlameRecipe {
 public:
  /// weights[i][j] is the relative probability that transform j follows transform i.
  using Weights = std::vector<std::vector<double>>;

  /// Empty `weights` means all equal. Otherwise throws a UsageError unless it is a square matrix with a row
  /// per transform, no negative weight, and a positive weight in every row.
  FlameRecipe(std::string name, std::vector<FlameTransform> transforms, Weights weights);

  const std::string& name() const { return name_; }
  const std::vector<FlameTransform>& transforms() const { return transforms_; }
  const Weights& weights() const { return weights_; }
  const std::vector<std::uint32_t>& thresholds() const { return thresholds_; }

 private:
  std::string name_;
  std::vector<FlameTransform> transforms_;
  Weights weights_;
  std::vector<std::uint32_t> thresholds_;
};

using SharedRecipe = std::shared_ptr<const FlameRecipe>;

/// The first is the default.
const std::vector<SharedRecipe>& flame_presets();

}  // namespace nearglow
