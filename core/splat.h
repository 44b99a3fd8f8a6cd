#pragma once

#include <bit>
#include <type_traits>

#include "core/color.h"
#include "core/projection.h"
#include "core/tiles.h"

/// Splats: the engine gathers the points in each pixel, and OpenGL sees only the resulting image.
namespace nearglow {

/// One pixel of the image: an amount in 39 bits above a Paint, and 0 if no point is there. In 2D the amount
/// is the number of points and the paint their mean. In 3D they are the nearest point's, and the amount falls
/// with depth, so that the nearer of two splats is the larger.
using Splat = std::uint64_t;

inline constexpr int paint_bits = 25;

NEARGLOW_PORTABLE constexpr std::uint64_t amount_in(Splat splat) {
  return splat >> paint_bits;
}
NEARGLOW_PORTABLE constexpr Paint paint_in(Splat splat) {
  return splat & ((1U << paint_bits) - 1);
}

NEARGLOW_PORTABLE Splat depth_splat(float depth, Paint paint) {
  return Splat{~std::bit_cast<std::uint32_t>(depth) & 0x7FFFFFFF} << paint_bits | color_in(paint);
}

/// What a pixel gathers.
enum class Ink {
  count,  ///< 2D points with no colours.
  shade,  ///< 2D points with positions on the colour map.
  color,  ///< 2D points with colours of their own.
  depth   ///< 3D points.
};

/// How many bytes of a Paint are summed beside the count.
template <Ink Kind>
inline constexpr int channels_of = Kind == Ink::color   ? 3
                                   : Kind == Ink::shade ? 1
                                                        : 0;

/// All that a pixel has gathered: the count and then each channel's sum, or the nearest depth_splat. No
/// number of points that memory can hold overflows it.
template <Ink Kind>
struct Tally {
  std::array<std::uint64_t, 1 + channels_of<Kind>> words;

  NEARGLOW_PORTABLE void add(const Tally& other) {
    for (int word = 0; word <= channels_of<Kind>; ++word) {
      words[word] =
          Kind == Ink::depth ? std::max(words[word], other.words[word]) : words[word] + other.words[word];
    }
  }

  NEARGLOW_PORTABLE Splat splat() const {
    if (Kind == Ink::depth) return words[0];
    const auto count = static_cast<float>(static_cast<std::int64_t>(words[0] > 0 ? words[0] : 1));
    Paint mean = Kind == Ink::count ? Tint::plain : Kind == Ink::color ? own_color : 0;
    for (int channel = 0; channel < channels_of<Kind>; ++channel) {
      const float level = static_cast<float>(static_cast<std::int64_t>(words[1 + channel])) / count;
      mean |= static_cast<Paint>(static_cast<std::int32_t>(std::rint(level))) << 8 * channel;
    }
    return words[0] > 0 ? words[0] << paint_bits | mean : 0;
  }
};

/// Calls `function` with `ink` as a std::integral_constant.
template <class Function>
void with_ink(Ink ink, const Function& function) {
  if (ink == Ink::count) return function(std::integral_constant<Ink, Ink::count>{});
  if (ink == Ink::shade) return function(std::integral_constant<Ink, Ink::shade>{});
  if (ink == Ink::color) return function(std::integral_constant<Ink, Ink::color>{});
  function(std::integral_constant<Ink, Ink::depth>{});
}

/// The ink for points whose colours are `colors`, or that have none.
constexpr Ink ink_for(int dimensions, Ink colors) {
  return dimensions == 3 ? Ink::depth : colors;
}

/// How to draw a tile, as far as its box can tell.
struct TileFate {
  enum Kind : std::uint8_t { skip, each_point, one_pixel };

  Kind kind;
  std::uint16_t x_px;  ///< Of the one pixel.
  std::uint16_t y_px;
};

/// Only a plain count can take a whole tile at once, since the others need each point's colour or depth.
template <Ink Kind, class Number, int Dimensions>
NEARGLOW_PORTABLE TileFate fate_of(const Box<Number, Dimensions>& box, const Projection& projection) {
  const SpotBox spots = projection(box);
  if (!projection.may_be_in_view(spots)) return {TileFate::skip};
  if (Kind == Ink::count && box.points == tile_rows &&
      std::floor(spots.x_px.low) == std::floor(spots.x_px.high) &&
      std::floor(spots.y_px.low) == std::floor(spots.y_px.high)) {
    return {TileFate::one_pixel, static_cast<std::uint16_t>(spots.x_px.low),
            static_cast<std::uint16_t>(spots.y_px.low)};
  }
  return {TileFate::each_point};
}

}  // namespace nearglow
