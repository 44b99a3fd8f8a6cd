#pragma once

#include <cmath>

#include "scenes/traits.h"

/// Uncoloured random points in no spatial order: the worst case for drawing, used by the benchmarks.
namespace nearglow {

template <int Dimensions>
class Scatter : public RandomScene {
 public:
  using RandomScene::RandomScene;
  static constexpr int dimensions = Dimensions;
  static constexpr bool has_colors = false;

  static Bounds bounds() { return {Point(0.0), {1, 1, Dimensions == 3 ? 1 : 0}, 1}; }
};

/// Fills the unit square or cube. Each point flies straight, and comes back in at the opposite side.
template <int Dimensions>
class Uniform : public Scatter<Dimensions> {
 public:
  static constexpr std::string_view name = Dimensions == 2 ? "uniform" : "uniform3d";
  using Scatter<Dimensions>::Scatter;

  NEARGLOW_PORTABLE Vec<float, Dimensions> position(Row row) const {
    Vec<float, Dimensions> point;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const std::uint32_t noise = random_bits(this->streams_[axis], row);
      const std::uint32_t speed = (noise & 0x7FFF) - 0x4000;
      point[axis] = unit_fraction(noise + speed * this->ticks_);
    }
    return point;
  }
};

/// Thirty-two whirling clusters of different sizes, each densest at its core.
template <int Dimensions>
class Clusters : public Scatter<Dimensions> {
 public:
  static constexpr std::string_view name = Dimensions == 2 ? "clusters" : "clusters3d";
  using Scatter<Dimensions>::Scatter;

  NEARGLOW_PORTABLE Vec<float, Dimensions> position(Row row) const {
    const std::uint32_t round = random_bits(this->streams_[0], row);
    const std::uint32_t out = random_bits(this->streams_[1], row);
    const std::uint32_t cluster = random_bits(this->streams_[2], round % 32);
    const auto cluster_byte = [cluster](int byte) { return unit_fraction(cluster << 8 * byte); };

    const float radius =
        (0.03F + 0.11F * cluster_byte(3)) * unit_fraction(out) * (0.3F + 0.7F * unit_fraction(out << 20));
    const glm::vec2 heading = direction(unit_fraction(round + this->ticks_ * (20'000 + (~out >> 16))) - 0.5F);
    Vec<float, Dimensions> point;
    float level = 1;
    if constexpr (Dimensions == 3) {
      const float rise = 2 * unit_fraction(random_bits(this->streams_[3], row)) - 1;
      level = std::sqrt(1 - rise * rise);
      point.z = 0.15F + 0.7F * cluster_byte(2) + radius * rise;
    }
    point.x = 0.15F + 0.7F * cluster_byte(0) + radius * level * heading.x;
    point.y = 0.15F + 0.7F * cluster_byte(1) + radius * level * heading.y;
    return point;
  }
};

}  // namespace nearglow
