#pragma once

#include "core/splat.h"
#include "packed/tile.h"

namespace nearglow {

/// What a style makes of a tile's points, so that most tiles need not be unpacked.
struct TileSummary {
  /// The count of the points that are drawn, and then the sum of each byte of their colours.
  std::array<std::uint16_t, 4> sums{};
  std::uint8_t layers = 0;  ///< A bit for each layer that has such a point.
  bool has_pickable = false;

  /// For a style that does not read rows.
  NEARGLOW_PORTABLE static TileSummary of(const TileHeader& header) {
    return {{header.points, header.color_sums[0], header.color_sums[1], header.color_sums[2]}, 1, true};
  }

  NEARGLOW_PORTABLE void add(PackedColor color) {
    has_pickable = has_pickable || is_pickable(color);
    if (!is_drawn(color)) return;
    layers = static_cast<std::uint8_t>(layers | 1U << layer_of(color));
    for (int word = 0; word < 4; ++word) {
      sums[word] = static_cast<std::uint16_t>(sums[word] + (word == 0 ? 1 : channel_of(color, word - 1)));
    }
  }

  /// Whether its sums can stand for its points, if those share a pixel.
  NEARGLOW_PORTABLE bool has_one_layer() const { return layers != 0 && (layers & (layers - 1)) == 0; }
  NEARGLOW_PORTABLE unsigned layer() const {
    return ((layers & 0xAA) != 0 ? 1 : 0) | ((layers & 0xCC) != 0 ? 2 : 0) | ((layers & 0xF0) != 0 ? 4 : 0);
  }

  /// A slice's share of a sum: whole points, each of the mean colour. The shares of all slices add up to the
  /// sum.
  NEARGLOW_PORTABLE unsigned share(int word, LodSlice slice) const {
    const auto up_to = [&](unsigned index) { return sums[word] * (sums[0] * index / tile_rows) / sums[0]; };
    return up_to(slice.last) - up_to(slice.first);
  }
};

/// The pixels that a box's points may land on, cut to the view.
struct Footprint {
  std::uint16_t x_px = 0;
  std::uint16_t y_px = 0;
  std::uint16_t width_px = 0;  ///< 0 if none is in view.
  std::uint16_t height_px = 0;
  bool is_all_in_view = false;

  Footprint() = default;
  NEARGLOW_PORTABLE Footprint(const ScreenBox& spots, const Projection& projection)
      : is_all_in_view(projection.is_all_in_view(spots)) {
    if (!projection.may_be_in_view(spots)) return;
    const auto pixel = [](float px, int size) {
      return static_cast<std::uint16_t>(std::min(std::max(px, 0.0F), static_cast<float>(size - 1)));
    };
    x_px = pixel(spots.x_px.low, projection.screen_px().x);
    y_px = pixel(spots.y_px.low, projection.screen_px().y);
    width_px = static_cast<std::uint16_t>(pixel(spots.x_px.high, projection.screen_px().x) - x_px + 1);
    height_px = static_cast<std::uint16_t>(pixel(spots.y_px.high, projection.screen_px().y) - y_px + 1);
  }

  NEARGLOW_PORTABLE unsigned pixels() const { return unsigned{width_px} * height_px; }
  NEARGLOW_PORTABLE bool is_one_pixel() const { return is_all_in_view && pixels() == 1; }
};

}  // namespace nearglow
