#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// The nearest point and the fading trail of those before it.
class Glow {
 public:
  struct Light {
    Row row;
    double last_lit_seconds;
    /// 1 for the nearest point, then falling linearly with time to 0, which is the resting brightness.
    float strength;
  };

  /// Lights `nearest` and dims the others. The previous nearest point starts fading at `now_seconds`, however
  /// long ago the last update was.
  void update(std::optional<Row> nearest, double now_seconds, double fade_seconds) {
    if (nearest_) lights_.back().last_lit_seconds = now_seconds;
    std::erase_if(lights_, [&](const Light& light) {
      return light.row == nearest || now_seconds - light.last_lit_seconds >= fade_seconds;
    });
    for (Light& light : lights_) {
      light.strength = static_cast<float>(1 - (now_seconds - light.last_lit_seconds) / fade_seconds);
    }
    nearest_ = nearest;
    if (nearest) lights_.push_back({*nearest, now_seconds, 1});
  }

  /// Gives each light the row that its point has in another frame, or puts it out if there is none.
  void move_to(std::span<const std::optional<Row>> rows) {
    if (nearest_) nearest_ = rows.back();
    std::vector<Light> moved;
    for (std::size_t i = 0; i < lights_.size(); ++i) {
      if (const std::optional<Row> row = rows[i])
        moved.push_back({*row, lights_[i].last_lit_seconds, lights_[i].strength});
    }
    lights_ = std::move(moved);
  }

  /// Dimmest first, so the nearest point comes last.
  const std::vector<Light>& lights() const { return lights_; }

  /// Whether the picture would change with time alone.
  bool is_fading() const { return lights_.size() > (nearest_ ? 1 : 0); }

 private:
  std::vector<Light> lights_;
  std::optional<Row> nearest_;
};

}  // namespace nearglow
