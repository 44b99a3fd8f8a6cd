#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/color.h"
#include "core/row_set.h"

namespace nearglow {

/// An RGB colour (`rgb_flag`) for each value of a byte.
using Palette = std::array<PackedColor, 256>;

/// Computes each row's PackedColor from a colouring, a filter and a selection. It does not own its arrays,
/// and all but the palette may be empty.
struct Style {
  /// A row's colour is `palette[codes[row]]`, else `colors[row]`, else `palette[height_colors(point)]`.
  std::span<const PackedColor> palette;
  std::span<const std::uint8_t> codes;
  std::span<const PackedColor> colors;
  HeightColors height_colors;

  /// RowSet bitmasks. Rows outside `kept` (the filter) cannot be picked; rows outside `selected` fade.
  std::span<const std::uint64_t> kept;
  std::span<const std::uint64_t> selected;
  bool dims = false;  ///< Draw filtered-out rows in dark grey instead of hiding them.

  /// Whether the style has no effect, so that no per-point colours need storing.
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
    // Fade: a quarter of each channel, plus a dark grey.
    return (color >> 2 & 0x3F3F3F) + color_from_rgb(26, 29, 38);
  }
};

}  // namespace nearglow
