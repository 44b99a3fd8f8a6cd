#pragma once

#include <cstdint>

#include "core/positions.h"

namespace nearglow {

/// A point's colour, in 25 bits: a position on the colour map from 0 to 255, or `own_color` above BBGGRR.
using Paint = std::uint32_t;

inline constexpr Paint own_color = 1U << 24;

/// Marks that a Styling may set above the 25 bits.
inline constexpr Paint never_picked = 1U << 30;
inline constexpr Paint never_drawn = 1U << 31;

NEARGLOW_PORTABLE constexpr bool is_pickable(Paint paint) {
  return (paint & never_picked) == 0;
}
NEARGLOW_PORTABLE constexpr bool is_drawn(Paint paint) {
  return (paint & never_drawn) == 0;
}
NEARGLOW_PORTABLE constexpr Paint color_in(Paint paint) {
  return paint & ~(never_picked | never_drawn);
}

NEARGLOW_PORTABLE constexpr std::uint32_t channel_of(Paint paint, int channel) {
  return paint >> 8 * channel & 0xFF;
}

/// `position` is from 0 to 1.
NEARGLOW_PORTABLE constexpr Paint paint_from_map(float position) {
  return static_cast<Paint>(static_cast<std::int32_t>(position * 255.99F));
}

NEARGLOW_PORTABLE constexpr Paint paint_from_rgb(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
  return own_color | Paint{blue} << 16 | Paint{green} << 8 | red;
}

/// The colour of points that have none of their own: one for all in 2D, and by height in 3D.
struct Tint {
  static constexpr Paint plain = paint_from_map(0.45F);

  int up_axis = 2;
  double lowest = 0;
  double per_unit = 0;  ///< Of the colour map.

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Paint operator()(Vec<Number, Dimensions> point) const {
    if constexpr (Dimensions == 2) {
      return plain;
    } else {
      const Number level = up_axis == 0 ? +point.x : +point.y;
      const Number height = up_axis == 2 ? +point.z : level;
      const Number share = (height - static_cast<Number>(lowest)) * static_cast<Number>(per_unit);
      return paint_from_map(share > 0 ? static_cast<float>(share < 1 ? share : 1) : 0);
    }
  }
};

}  // namespace nearglow
