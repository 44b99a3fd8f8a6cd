#pragma once

#include <glm/vec2.hpp>

#include "core/offset.h"

namespace nearglow {

/// Takes a point to framebuffer pixels, with (0, 0) at the top left corner of the top left pixel.
class Projection {
 public:
  Projection() = default;
  /// `anchor` falls on `anchor_px`, and its scale is in pixels per unit.
  Projection(const Probe& anchor, glm::vec2 anchor_px)
      : narrow_(anchor), wide_(anchor), anchor_px_(anchor_px), needs_float64_(!suits_float32(anchor)) {}

  /// Not finite for a row with no position.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE glm::vec2 operator()(Vec<Number, Dimensions> point) const {
    const Vec<float, Dimensions> step = step_to(point);
    glm::vec2 px(anchor_px_.x + step.x, anchor_px_.y + step.y);
    if constexpr (Dimensions == 3) px.x += step.z;  // Seen from above: zero, or NaN if z is missing.
    return px;
  }

 private:
  static bool suits_float32(const Probe& anchor) {
    constexpr double limit = 1e20;
    for (int axis = 0; axis < 3; ++axis) {
      const double scale = std::abs(anchor.scale[axis]);
      if (std::abs(anchor.origin[axis]) > limit || scale > limit || (scale != 0 && scale < 1 / limit))
        return false;
    }
    return true;
  }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Vec<float, Dimensions> step_to(Vec<Number, Dimensions> point) const {
    if constexpr (std::is_same_v<Number, float>) {
      if (!needs_float64_) return narrow_(point);
    }
    const Vec<double, Dimensions> wide = wide_(point);
    Vec<float, Dimensions> step;
    for (int axis = 0; axis < Dimensions; ++axis) {
      step[axis] = to_float(wide[axis]);
    }
    return step;
  }

  Offset<float> narrow_;
  Offset<double> wide_;
  glm::vec2 anchor_px_{0};
  bool needs_float64_ = false;
};

}  // namespace nearglow
