#pragma once

#include "core/nearest.h"
#include "core/projection.h"

namespace nearglow {

/// Whether a 3D point's disc covers the pixel `step_px` whole pixels from its centre pixel. The shaders draw
/// with the same test, in common.glsl.
NEARGLOW_PORTABLE bool disc_covers(glm::vec2 step_px, float radius_px) {
  return step_px.x * step_px.x + step_px.y * step_px.y <= radius_px * radius_px;
}

/// The 3D pick metric, which matches what is drawn: points whose disc covers the cursor come first, front to
/// back, then the other points in view by screen distance from the cursor.
struct ScreenMetric {
  template <class Number, int Dimensions>
  static constexpr bool supports = Dimensions == 3;

  /// Set in the key of a point that does not cover the cursor.
  static constexpr Key beside = Key{1} << 31;

  Projection projection;
  glm::vec2 cursor_px{0};
  float radius_px = 0;
  unsigned lowest_layer = 0;  ///< Above 0, only points that cover the cursor from this layer up may win.

  /// Whether a styled point with this key may win.
  NEARGLOW_PORTABLE bool admits(Key key, PackedColor color) const {
    return is_pickable(color) && (lowest_layer == 0 || (key < beside && layer_of(color) >= lowest_layer));
  }

  template <class Number>
  NEARGLOW_PORTABLE Key operator()(Vec<Number, 3> point) const {
    return (*this)(projection(point));
  }

  NEARGLOW_PORTABLE Key operator()(const ScreenPoint& spot) const {
    const Key key = key_at(spot);
    return projection.in_view(spot) ? key : no_key;
  }

  /// A lower bound on the keys in the box: the key at its screen bounds' closest point to cursor and eye.
  template <class Number>
  NEARGLOW_PORTABLE Key bound(const Box<Number, 3>& box) const {
    const ScreenBox spots = projection(box);
    if (!projection.may_be_in_view(spots)) return no_key;
    const auto nearest = [](Interval<float> range, float to) {
      return std::min(std::max(to, range.low), range.high);
    };
    const Key least = key_at({nearest(spots.x_px, cursor_px.x), nearest(spots.y_px, cursor_px.y),
                              std::max(spots.depth.low, 0.0F)});
    return lowest_layer == 0 || least < beside ? least : no_key;
  }

  NEARGLOW_PORTABLE Key key_at(const ScreenPoint& spot) const {
    const float dx = spot.x_px - cursor_px.x;
    const float dy = spot.y_px - cursor_px.y;
#ifdef __CUDA_ARCH__
    // The same result as below. Nearly all warps branch together here.
    if (dx * dx + dy * dy > (radius_px + 2) * (radius_px + 2))
      return beside | std::bit_cast<Key>(dx * dx + dy * dy);
#endif
    const glm::vec2 step_px(std::floor(spot.x_px) - std::floor(cursor_px.x),
                            std::floor(spot.y_px) - std::floor(cursor_px.y));
    // Adding +0 turns a depth of -0 into +0, whose bits sort first.
    return disc_covers(step_px, radius_px) ? std::bit_cast<Key>(spot.depth + 0.0F)
                                           : beside | std::bit_cast<Key>(dx * dx + dy * dy);
  }
};

}  // namespace nearglow
