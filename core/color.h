#pragma once

#include <cstdint>

#include "core/positions.h"

namespace nearglow {

/// A point's colour in 25 bits: `rgb_flag | 0xBBGGRR`, or a colour map index from 0 to 255. A Style may put a
/// 16-bit rank above an index.
using PackedColor = std::uint32_t;

inline constexpr PackedColor rgb_flag = 1U << 24;

/// A Style may set the bits above those: a layer of three bits, and two flags. Each layer is drawn over those
/// with lower numbers.
inline constexpr int color_bits = 25;
inline constexpr unsigned most_layers = 8;
inline constexpr PackedColor never_picked = 1U << 30;
inline constexpr PackedColor never_drawn = 1U << 31;

NEARGLOW_PORTABLE constexpr bool is_pickable(PackedColor color) {
  return (color & never_picked) == 0;
}
NEARGLOW_PORTABLE constexpr bool is_drawn(PackedColor color) {
  return (color & never_drawn) == 0;
}
NEARGLOW_PORTABLE constexpr PackedColor without_flags(PackedColor color) {
  return color & ((1U << color_bits) - 1);
}

NEARGLOW_PORTABLE constexpr unsigned layer_of(PackedColor color) {
  return (color >> color_bits) % most_layers;
}

NEARGLOW_PORTABLE constexpr PackedColor in_layer(PackedColor color, unsigned layer) {
  return without_flags(color) | layer << color_bits;
}

NEARGLOW_PORTABLE constexpr std::uint32_t channel_of(PackedColor color, int channel) {
  return color >> 8 * channel & 0xFF;
}

/// `position` is from 0 to 1.
NEARGLOW_PORTABLE constexpr PackedColor color_from_map(float position) {
  return static_cast<PackedColor>(static_cast<std::int32_t>(position * 255.99F));
}

NEARGLOW_PORTABLE constexpr PackedColor color_from_rgb(std::uint8_t red, std::uint8_t green,
                                                       std::uint8_t blue) {
  return rgb_flag | PackedColor{blue} << 16 | PackedColor{green} << 8 | red;
}

/// The default colouring: one colour in 2D, and by height in 3D.
struct HeightColors {
  static constexpr PackedColor plain = color_from_map(0.45F);

  int up_axis = 2;
  double lowest = 0;
  double per_unit = 0;  ///< Fraction of the colour map per unit of height.

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE PackedColor operator()(Vec<Number, Dimensions> point) const {
    if constexpr (Dimensions == 2) {
      return plain;
    } else {
      const Number level = up_axis == 0 ? +point.x : +point.y;
      const Number height = up_axis == 2 ? +point.z : level;
      const Number share = (height - static_cast<Number>(lowest)) * static_cast<Number>(per_unit);
      return color_from_map(share > 0 ? static_cast<float>(share < 1 ? share : 1) : 0);
    }
  }
};

}  // namespace nearglow
