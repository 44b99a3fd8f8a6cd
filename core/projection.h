#pragma once

#include <glm/mat3x3.hpp>

#include "core/box.h"
#include "core/offset.h"

namespace nearglow {

/// A framebuffer position, with (0, 0) at the top left corner of the top left pixel.
struct ScreenPoint {
  float x_px;
  float y_px;
  float depth;  ///< From the near plane, so negative behind it. Always 0 in 2D.
};

/// Screen-space bounds of the part of a box that is not behind the near plane.
struct ScreenBox {
  Interval<float> x_px;
  Interval<float> y_px;
  Interval<float> depth;
};

/// The 3D view and projection transform, from an eye-relative position to a ScreenPoint.
struct Lens {
  /// The rows of the view matrix. `right` and `down` are scaled by the focal length in pixels.
  glm::vec3 right{1, 0, 0};
  glm::vec3 down{0, 1, 0};
  glm::vec3 forward{0, 0, 1};
  glm::vec2 centre_px{0};
  float near = 0;
  float perspective = 0;  ///< 1 or 0. A bool would prevent auto-vectorisation.

  bool operator==(const Lens&) const = default;
};

/// Projects points from data space to the framebuffer.
class Projection {
 public:
  Projection() = default;

  /// In 2D, `origin` lies on the framebuffer's corner and its scale is in pixels per unit. In 3D it is the
  /// eye, and `lens` does the rest.
  Projection(const Probe& origin, glm::ivec2 screen_px, const Lens& lens = {})
      : offset32_(origin),
        offset64_(origin),
        lens_(lens),
        screen_px_(screen_px),
        needs_float64_(!suits_float32(origin)) {}

  bool operator==(const Projection&) const = default;

  NEARGLOW_PORTABLE glm::ivec2 screen_px() const { return screen_px_; }

  std::size_t pixels() const { return static_cast<std::size_t>(screen_px_.x) * screen_px_.y; }

  /// A non-finite point gives a result that fails in_view().
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE ScreenPoint operator()(Vec<Number, Dimensions> point) const {
    return spot_at(step_to(point));
  }

  /// Whether the fast path applies: points can be projected in their own number type, as in nearly every
  /// view. A loop that checks this once may call project_fast(), which gives the same results without the
  /// test.
  template <class Number>
  NEARGLOW_PORTABLE bool has_fast_path() const {
    return std::is_same_v<Number, double> || !needs_float64_;
  }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE ScreenPoint project_fast(Vec<Number, Dimensions> point) const {
    if constexpr (std::is_same_v<Number, float>) {
      return spot_at(offset32_(point));
    } else {
      return (*this)(point);
    }
  }

  /// The two halves of projecting a float64 point: the step from the eye, and where its float32 value lands.
  NEARGLOW_PORTABLE const Offset<double>& eye() const { return offset64_; }
  template <int Dimensions>
  NEARGLOW_PORTABLE ScreenPoint spot_at(Vec<float, Dimensions> step) const {
    if constexpr (Dimensions == 2) {
      return {step.x, step.y, 0};
    } else {
      const float ahead = along(lens_.forward, step);
      const float shrink = shrink_at(ahead);
      return {lens_.centre_px.x + along(lens_.right, step) * shrink,
              lens_.centre_px.y + along(lens_.down, step) * shrink, ahead - lens_.near};
    }
  }

  /// Projects a box: the same operations as for a point, in interval arithmetic.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE ScreenBox operator()(const Box<Number, Dimensions>& box) const {
    using Range = Interval<float>;
    constexpr float huge = std::numeric_limits<float>::infinity();
    if (box.points == 0) return {{}, {}, {-1, -1}};
    const Vec<float, Dimensions> to_min = step_to(box.min);
    const Vec<float, Dimensions> to_max = step_to(box.max);
    const Range x = Range::between(to_min.x, to_max.x);
    const Range y = Range::between(to_min.y, to_max.y);
    if constexpr (Dimensions == 2) {
      return {x, y, {0, 0}};
    } else {
      const Range z = Range::between(to_min.z, to_max.z);
      // If a product could overflow, give up and return unbounded intervals.
      if (!(x.high - x.low + y.high - y.low + z.high - z.low + x.gap() + y.gap() + z.gap() < 1e25F)) {
        return {{-huge, huge}, {-huge, huge}, {0, huge}};
      }
      const auto along = [&](glm::vec3 direction) {
        return x * direction.x + y * direction.y + z * direction.z;
      };
      const Range ahead = along(lens_.forward);
      const Range shrink{shrink_at(std::max(ahead.high, lens_.near)),
                         shrink_at(std::max(ahead.low, lens_.near))};
      return {along(lens_.right) * shrink + lens_.centre_px.x, along(lens_.down) * shrink + lens_.centre_px.y,
              ahead + -lens_.near};
    }
  }

  NEARGLOW_PORTABLE bool may_be_in_view(const ScreenBox& spots) const {
    return spots.x_px.high >= 0 && spots.x_px.low < static_cast<float>(screen_px_.x) &&
           spots.y_px.high >= 0 && spots.y_px.low < static_cast<float>(screen_px_.y) && spots.depth.high >= 0;
  }

  NEARGLOW_PORTABLE bool is_all_in_view(const ScreenBox& spots) const {
    return in_view({spots.x_px.low, spots.y_px.low, spots.depth.low}) &&
           in_view({spots.x_px.high, spots.y_px.high, spots.depth.high});
  }

  /// Whether a point is inside the framebuffer and not behind the near plane.
  NEARGLOW_PORTABLE bool in_view(const ScreenPoint& spot) const {
    // & instead of && avoids branches, so calling loops can vectorise.
    return static_cast<bool>(int{spot.x_px >= 0} & int{spot.x_px < static_cast<float>(screen_px_.x)} &
                             int{spot.y_px >= 0} & int{spot.y_px < static_cast<float>(screen_px_.y)} &
                             int{spot.depth >= 0});
  }

 private:
  static bool suits_float32(const Probe& origin) {
    constexpr double limit = 1e20;
    for (int axis = 0; axis < 3; ++axis) {
      const double scale = std::abs(origin.scale[axis]);
      const double place = std::abs(origin.origin[axis] + origin.origin_low[axis]);
      if (place > limit || scale > limit || scale < 1 / limit) return false;
    }
    return true;
  }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Vec<float, Dimensions> step_to(Vec<Number, Dimensions> point) const {
    if constexpr (std::is_same_v<Number, float>) {
      if (!needs_float64_) return offset32_(point);
    }
    const Vec<double, Dimensions> wide = offset64_(point);
    Vec<float, Dimensions> step;
    for (int axis = 0; axis < Dimensions; ++axis) {
      step[axis] = to_float(wide[axis]);
    }
    return step;
  }

  NEARGLOW_PORTABLE static float along(glm::vec3 direction, glm::vec3 step) {
    return direction.x * step.x + direction.y * step.y + direction.z * step.z;
  }

  NEARGLOW_PORTABLE float shrink_at(float ahead) const {
    return 1 / (ahead * lens_.perspective + (1 - lens_.perspective));
  }

  Offset<float> offset32_;
  Offset<double> offset64_;
  Lens lens_;
  glm::ivec2 screen_px_{0};
  bool needs_float64_ = false;
};

}  // namespace nearglow
