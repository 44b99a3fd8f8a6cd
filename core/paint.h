#pragma once

#include <cstdint>

#include "core/portable.h"

namespace nearglow {

/// A point's colour: 0xFFBBGGRR for one of its own, or a position on the colour map from 0 to 65535.
using Paint = std::uint32_t;

/// `position` is from 0 to 1.
NEARGLOW_PORTABLE Paint paint_from_map(float position) {
  return static_cast<Paint>(static_cast<std::int32_t>(position * 65535.0F));
}

NEARGLOW_PORTABLE constexpr Paint paint_from_rgb(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
  return 0xFF000000U | Paint{blue} << 16 | Paint{green} << 8 | red;
}

}  // namespace nearglow
