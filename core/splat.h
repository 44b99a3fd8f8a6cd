#pragma once

#include <bit>
#include <type_traits>

#include "core/color.h"
#include "core/projection.h"
#include "core/tiles.h"

/// Splatting: the engine accumulates points per pixel, and OpenGL sees only the resulting image.
namespace nearglow {

/// One pixel of the highest layer that has a point there, or 0 if empty: `layer << 61 | amount << 25 |
/// colour`. Where points add up, the amount is their count and the colour is their mean. Otherwise both come
/// from the winning point, and the amount is its inverted depth, so the splat that should be seen compares
/// larger.
using Splat = std::uint64_t;

inline constexpr int splat_layer_shift = 61;

NEARGLOW_PORTABLE constexpr std::uint64_t amount_in(Splat splat) {
  return (splat & ((Splat{1} << splat_layer_shift) - 1)) >> color_bits;
}

NEARGLOW_PORTABLE constexpr unsigned layer_in(Splat splat) {
  return static_cast<unsigned>(splat >> splat_layer_shift);
}
NEARGLOW_PORTABLE constexpr PackedColor color_in(Splat splat) {
  return splat & ((1U << color_bits) - 1);
}

NEARGLOW_PORTABLE Splat depth_splat(float depth, PackedColor color) {
  return Splat{layer_of(color)} << splat_layer_shift |
         Splat{~std::bit_cast<std::uint32_t>(depth) & 0x7FFFFFFF} << color_bits | without_flags(color);
}

enum class AccumulateMode {
  count,  ///< 2D points with no colours.
  shade,  ///< 2D points with colour map indices.
  color,  ///< 2D points with RGB colours.
  depth   ///< 3D points, and points that are stacked by rank.
};

/// How many bytes of a PackedColor are summed beside the count.
template <AccumulateMode Kind>
inline constexpr int channels_of = Kind == AccumulateMode::color   ? 3
                                   : Kind == AccumulateMode::shade ? 1
                                                                   : 0;

/// One pixel's running totals: the count and then each channel's sum, or the largest depth_splat. It
/// cannot overflow for any point count that fits in memory.
template <AccumulateMode Kind>
struct Accumulator {
  std::array<std::uint64_t, 1 + channels_of<Kind>> words;

  NEARGLOW_PORTABLE void add(const Accumulator& other) {
    for (int word = 0; word <= channels_of<Kind>; ++word) {
      words[word] = Kind == AccumulateMode::depth ? std::max(words[word], other.words[word])
                                                  : words[word] + other.words[word];
    }
  }

  NEARGLOW_PORTABLE Splat splat(unsigned layer = 0) const {
    if (Kind == AccumulateMode::depth) return words[0];
    const auto count = static_cast<float>(static_cast<std::int64_t>(words[0] > 0 ? words[0] : 1));
    PackedColor mean = Kind == AccumulateMode::count   ? HeightColors::plain
                       : Kind == AccumulateMode::color ? rgb_flag
                                                       : 0;
    for (int channel = 0; channel < channels_of<Kind>; ++channel) {
      const float level = static_cast<float>(static_cast<std::int64_t>(words[1 + channel])) / count;
      mean |= static_cast<PackedColor>(static_cast<std::int32_t>(std::rint(level))) << 8 * channel;
    }
    return words[0] > 0 ? Splat{layer} << splat_layer_shift | words[0] << color_bits | mean : 0;
  }
};

/// Calls `function` with `mode` as a std::integral_constant.
template <class Function>
void with_mode(AccumulateMode mode, const Function& function) {
  using enum AccumulateMode;
  if (mode == count) return function(std::integral_constant<AccumulateMode, count>{});
  if (mode == shade) return function(std::integral_constant<AccumulateMode, shade>{});
  if (mode == color) return function(std::integral_constant<AccumulateMode, color>{});
  function(std::integral_constant<AccumulateMode, depth>{});
}

inline std::size_t accumulator_bytes(AccumulateMode mode) {
  std::size_t bytes = 0;
  with_mode(mode, [&](auto kind) { bytes = sizeof(Accumulator<decltype(kind)::value>); });
  return bytes;
}

/// Sums need an image for each layer, which follow each other in memory. A depth_splat holds its own layer.
NEARGLOW_PORTABLE constexpr unsigned planes_for(AccumulateMode mode, unsigned layers) {
  return mode == AccumulateMode::depth ? 1 : layers;
}

/// 3D always uses depth. `colors` is the mode that the points' colours would need in 2D.
constexpr AccumulateMode mode_for(int dimensions, AccumulateMode colors) {
  return dimensions == 3 ? AccumulateMode::depth : colors;
}

/// How to draw a tile, decided from its bounding box alone.
struct TileAction {
  enum Kind : std::uint8_t { skip, each_point, one_pixel, two_by_two };

  Kind kind;
  std::uint16_t x_px;  ///< The one pixel, or the top left of the four that hold every point.
  std::uint16_t y_px;
};

/// Only count mode can add a whole tile at once: the others need each point's colour or depth.
template <AccumulateMode Kind, class Number, int Dimensions>
NEARGLOW_PORTABLE TileAction action_for(const Box<Number, Dimensions>& box, const Projection& projection) {
  const ScreenBox spots = projection(box);
  if (!projection.may_be_in_view(spots)) return {TileAction::skip};
  if (Kind != AccumulateMode::count || box.points < tile_rows || !projection.is_all_in_view(spots))
    return {TileAction::each_point};
  const auto x_px = static_cast<std::uint16_t>(spots.x_px.low);
  const auto y_px = static_cast<std::uint16_t>(spots.y_px.low);
  const int edges_crossed =
      std::max(static_cast<int>(spots.x_px.high) - x_px, static_cast<int>(spots.y_px.high) - y_px);
  if (edges_crossed > 1) return {TileAction::each_point};
  return {edges_crossed == 0 ? TileAction::one_pixel : TileAction::two_by_two, x_px, y_px};
}

}  // namespace nearglow
