#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/color.h"
#include "core/row_set.h"

namespace nearglow {

/// An own_color for each value of a byte.
using Palette = std::array<PackedColor, 256>;

/// How a colouring, a filter and a selection change each row's paint. It owns nothing, and all of its arrays
/// but the palette may be empty.
struct Style {
  /// A row's colour is the palette's at its code, or else its own, or else the palette's at its tint.
  std::span<const PackedColor> palette;
  std::span<const std::uint8_t> codes;
  std::span<const PackedColor> colors;
  HeightColors height_colors;

  /// The words of RowSets. Rows that are not kept are never picked, and those not selected fade.
  std::span<const std::uint64_t> kept;
  std::span<const std::uint64_t> selected;
  bool dims = false;  ///< Whether rows that are not kept are drawn in a dark grey, or not at all.

  /// Whether it leaves points that have no colours as they are.
  bool is_plain() const { return codes.empty() && colors.empty() && kept.empty() && selected.empty(); }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE PackedColor operator()(Row row, Vec<Number, Dimensions> point) const {
    if (!kept.empty() && !has_row(kept, row)) {
      return color_from_rgb(58, 63, 78) | never_picked | (dims ? 0 : never_drawn);
    }
    const PackedColor color = !codes.empty()    ? palette[codes[row]]
                              : !colors.empty() ? colors[row]
                                                : palette[height_colors(point)];
    if (selected.empty() || has_row(selected, row)) return color;
    // A quarter of each channel, over a little grey.
    return (color >> 2 & 0x3F3F3F) + color_from_rgb(26, 29, 38);
  }
};

}  // namespace nearglow
