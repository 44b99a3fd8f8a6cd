#pragma once

#include "core/color.h"
#include "core/projection.h"
#include "core/stacking.h"

namespace nearglow {

/// A point as OpenGL draws it: one vertex, and one 16-byte store.
struct alignas(16) Sprite {
  float x_px;
  float y_px;
  float depth;
  PackedColor color;  ///< With its layer.
};

/// Hidden sprites are moved here, since OpenGL leaves NaN and infinite vertices undefined.
inline constexpr float far_off_px = -1e6F;

/// 2D points just off screen are kept, as their discs may show. 3D points are kept only where pickable.
template <class Number, int Dimensions>
NEARGLOW_PORTABLE Sprite sprite_of(Vec<Number, Dimensions> point, PackedColor color,
                                   const Projection& projection, bool by_rank = false) {
  const ScreenPoint spot = projection(point);
  const bool drawn =
      is_drawn(color) &&
      (Dimensions == 2 ? std::abs(spot.x_px) + std::abs(spot.y_px) < -far_off_px : projection.in_view(spot));
  const float depth = by_rank ? rank_of(point, color) : spot.depth;
  return {drawn ? spot.x_px : far_off_px, drawn ? spot.y_px : far_off_px, drawn ? depth : 0,
          in_layer(color, layer_of(color))};
}

}  // namespace nearglow
