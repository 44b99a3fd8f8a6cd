#pragma once

#include "core/paint.h"
#include "core/projection.h"

namespace nearglow {

/// A point as OpenGL draws it: one vertex, and one 16-byte store.
struct alignas(16) Sprite {
  float x_px;
  float y_px;
  float depth;
  Paint paint;
};

/// Where sprites go that must not be drawn, since OpenGL leaves NaN and infinite vertices undefined.
inline constexpr float far_off_px = -1e6F;

template <class Number, int Dimensions>
NEARGLOW_PORTABLE Sprite sprite_of(Vec<Number, Dimensions> point, Paint paint, const Projection& projection) {
  const glm::vec2 px = projection(point);
  const bool near_screen = std::abs(px.x) + std::abs(px.y) < -far_off_px;
  return {near_screen ? px.x : far_off_px, near_screen ? px.y : far_off_px, 0, paint};
}

}  // namespace nearglow
