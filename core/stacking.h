#pragma once

#include <bit>

#include "core/color.h"
#include "core/hash.h"

/// Which of the points that share a pixel is seen.
namespace nearglow {

enum class Overlap {
  mean,  ///< In 2D, the mean of their colours. In 3D it is the same as `top`.
  max,   ///< The one with the highest value.
  top    ///< In 2D, one at random, and the same one in every frame. In 3D, the front-most.
};

/// A random rank of 16 bits, of which the lowest wins. It is a float with 11 bits of mantissa, so however
/// many points compete, the two lowest ranks are equal in under one pixel in 2,000.
NEARGLOW_PORTABLE unsigned random_rank(std::uint32_t random_bits) {
  const auto number = static_cast<float>(static_cast<std::int32_t>(random_bits >> 1 | 1));
  return (std::bit_cast<std::uint32_t>(number) - std::bit_cast<std::uint32_t>(1.0F)) >> 12;
}

/// An RGB colour has no room for a rank, so one is made from the point itself.
template <class Number, int Dimensions>
NEARGLOW_PORTABLE float rank_of(Vec<Number, Dimensions> point, PackedColor color) {
  if ((color & rgb_flag) == 0) return static_cast<float>(color >> 8 & 0xFFFF);
  std::uint32_t bits = without_flags(color);
  for (int axis = 0; axis < Dimensions; ++axis) {
    const auto word = std::bit_cast<std::uint64_t>(static_cast<double>(point[axis]));
    bits = hash32(bits ^ static_cast<std::uint32_t>(word >> 32)) + static_cast<std::uint32_t>(word);
  }
  return static_cast<float>(random_rank(hash32(bits)));
}

/// How a style has the points drawn.
struct Stacking {
  unsigned layers = 1;
  bool by_rank = false;  ///< Within a layer, a point's rank takes the place of its depth.
};

}  // namespace nearglow
