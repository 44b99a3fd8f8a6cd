#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/color.h"
#include "core/row_set.h"
#include "core/splat.h"
#include "core/stacking.h"

namespace nearglow {

/// An RGB colour (`rgb_flag`) for each value of a byte.
using Palette = std::array<PackedColor, 256>;

/// Makes a colouring's codes from a number for each row, which an engine reads in its own memory space.
struct ValueCodes {
  static constexpr std::uint8_t last_code = 254;
  static constexpr std::uint8_t missing_code = 255;

  const std::byte* values = nullptr;
  std::size_t stride_bytes = 0;
  NumberType type = NumberType::float32;
  double lowest = 0;
  double per_unit = 0;  ///< Fraction of the colour map per unit.

  NEARGLOW_PORTABLE std::uint8_t operator[](Row row) const {
    const std::byte* value = values + row * stride_bytes;
    return type == NumberType::float32 ? code_of(*reinterpret_cast<const float*>(value))
                                       : code_of(*reinterpret_cast<const double*>(value));
  }

  template <class Number>
  NEARGLOW_PORTABLE std::uint8_t code_of(Number value) const {
    if (!std::isfinite(value)) return missing_code;
    const Number share = (value - static_cast<Number>(lowest)) * static_cast<Number>(per_unit);
    return static_cast<std::uint8_t>((share > 0 ? static_cast<float>(share < 1 ? share : 1) : 0) *
                                     (last_code + 0.999F));
  }
};

/// Computes each row's PackedColor from a colouring and some sets of rows. It does not own its arrays, and
/// any may be empty.
struct Style {
  /// The code of a row with no value, which has the last rank.
  static constexpr std::uint8_t missing_code = ValueCodes::missing_code;

  /// A row's colour is the index `codes[row]`, else `colors[row]`, else the index `height_colors(point)`.
  /// Codes go through the palette only if their colours are to be averaged.
  std::span<const PackedColor> palette;
  std::span<const std::uint8_t> codes;
  ValueCodes value_codes;  ///< In place of `codes`. Not for packed points.
  std::span<const PackedColor> colors;
  HeightColors height_colors;
  bool keeps_colors = false;    ///< In place of `height_colors`, each point keeps the colour that it has.
  bool has_own_colors = false;  ///< The points carry RGB colours, which take the place of `colors`.
  Overlap overlap = Overlap::mean;
  /// A hint that the fields above are those of the last style, so that an engine need not read the arrays
  /// again.
  bool has_same_colors = false;

  /// RowSet bitmasks. Rows outside `kept` cannot be picked, and are hidden unless `dims` gives them the
  /// lowest layer. The other two sets each get a layer above the rest, in this order.
  std::span<const std::uint64_t> kept;
  std::span<const std::uint64_t> selected;
  std::span<const std::uint64_t> matched;
  bool dims = false;

  Row first_row = 0;  ///< The number of row 0 in the whole set, whose rows' hashes order overlapping points.

  /// Whether the style has no effect, so that no per-point colours need storing.
  bool is_plain() const { return colors.empty() && !has_own_colors && !reads_rows(); }

  NEARGLOW_PORTABLE bool has_codes() const { return !codes.empty() || value_codes.values != nullptr; }

  /// Whether anything but `colors` depends on a point's row.
  NEARGLOW_PORTABLE bool reads_rows() const {
    return has_codes() || !kept.empty() || !selected.empty() || !matched.empty();
  }

  Stacking stacking(int dimensions) const {
    return {selected_layer() + (matched.empty() ? 1 : 2),
            !is_plain() && (overlap == Overlap::max || (overlap == Overlap::top && dimensions == 2))};
  }

  AccumulateMode mode(int dimensions) const {
    if (dimensions == 3 || stacking(dimensions).by_rank) return AccumulateMode::depth;
    if (is_plain()) return AccumulateMode::count;
    return !has_codes() && colors.empty() && !has_own_colors ? AccumulateMode::shade : AccumulateMode::color;
  }

  /// The same style for points that have the last one's colours, with as few arrays as possible.
  Style over_last() const {
    Style style = *this;
    if (!has_same_colors || (codes.empty() && colors.empty())) return style;
    style.codes = {};
    style.colors = {};
    style.keeps_colors = true;
    return style;
  }

  /// `before` points to the point's present colour, and is read only with `keeps_colors` or
  /// `has_own_colors`.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE PackedColor operator()(Row row, Vec<Number, Dimensions> point,
                                           const PackedColor* before = nullptr) const {
    if (value_codes.values != nullptr) return flagged(row, color_of(value_codes[row], row, Dimensions));
    return flagged(row, !codes.empty()                   ? color_of_code(row, Dimensions)
                        : !colors.empty()                ? colors[row]
                        : keeps_colors || has_own_colors ? without_flags(*before)
                                                         : height_colors(point));
  }

  /// Adds a row's layer and flags to its colour.
  NEARGLOW_PORTABLE PackedColor flagged(Row row, PackedColor color) const {
    if (!kept.empty() && !has_row(kept, row)) return color | never_picked | (dims ? 0 : never_drawn);
    if (!matched.empty() && has_row(matched, row)) return in_layer(color, selected_layer() + 1);
    return in_layer(color, !selected.empty() && has_row(selected, row) ? selected_layer() : kept_layer());
  }

  NEARGLOW_PORTABLE unsigned kept_layer() const { return dims && !kept.empty() ? 1 : 0; }
  NEARGLOW_PORTABLE unsigned selected_layer() const { return kept_layer() + (selected.empty() ? 0 : 1); }

  NEARGLOW_PORTABLE PackedColor color_of_code(Row row, int dimensions) const {
    return color_of(codes[row], row, dimensions);
  }

  NEARGLOW_PORTABLE PackedColor color_of(PackedColor code, Row row, int dimensions) const {
    if (overlap == Overlap::mean && dimensions == 2) return palette[code];
    const unsigned rank = code == missing_code      ? 0xFFFF
                          : overlap == Overlap::max ? missing_code - code
                                                    : random_rank(hash_of_row(first_row + row));
    return rank << 8 | code;
  }
};

}  // namespace nearglow
