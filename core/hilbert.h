#pragma once

#include <array>

#include "core/tiles.h"

/// Sorting along a Hilbert curve. Unlike a Morton curve it never jumps, so any run of sorted points is
/// compact.
namespace nearglow {

inline constexpr int hilbert_bits = 30;

/// Points with one key are sorted again, on a grid over their own box, if there are more than this many.
inline constexpr unsigned crowded_cell_points = 64;

/// Turns a Morton code into a Hilbert index, six bits at a time. A state is the curve's orientation within a
/// cell: the corner where it enters, and the axis along which it leaves.
template <int Dimensions>
class HilbertTable {
 public:
  constexpr HilbertTable() {
    for (unsigned entry = 0; entry < next_.size(); ++entry) {
      unsigned corner = entry / 64 % corners;
      unsigned axis = entry / 64 / corners;
      unsigned digits = 0;
      for (int shift = 6 - Dimensions; shift >= 0; shift -= Dimensions) {
        const unsigned gray = rotated_left((entry >> shift) % corners ^ corner, 2 * Dimensions - axis - 1);
        const unsigned digit = gray ^ gray >> 1 ^ gray >> 2;
        digits |= digit << shift;
        const unsigned before = digit == 0 ? 0 : (digit - 1) & ~1U;
        corner ^= rotated_left(before ^ before >> 1, axis + 1);
        axis = (axis + 1 + (digit == 0 ? 0 : std::countr_one((digit - 1) | 1))) % Dimensions;
      }
      next_[entry] = static_cast<std::uint16_t>((axis * corners + corner) * 64 + digits);
    }
  }

  NEARGLOW_PORTABLE std::uint32_t operator()(std::uint32_t morton) const {
    std::uint32_t index = 0;
    unsigned entry = 0;
    for (int shift = hilbert_bits - 6; shift >= 0; shift -= 6) {
      entry = next_[(entry & ~63U) | (morton >> shift & 63)];
      index = index << 6 | (entry & 63);
    }
    return index;
  }

 private:
  static constexpr unsigned corners = 1 << Dimensions;

  static constexpr unsigned rotated_left(unsigned bits, unsigned by) {
    return (bits << by % Dimensions | bits >> (Dimensions - by % Dimensions)) % corners;
  }

  std::array<std::uint16_t, Dimensions * corners * 64> next_{};
};

/// A grid of cubic cells over a box.
template <class Number, int Dimensions>
class CubicGrid {
 public:
  NEARGLOW_PORTABLE explicit CubicGrid(const Box<Number, Dimensions>& box) : half_min_(box.min / Number{2}) {
    Number widest = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      widest = std::max(widest, box.max[axis] / 2 - half_min_[axis]);
    }
    if (widest > std::numeric_limits<Number>::min() * side) cells_per_half_ = side / widest;
  }

  /// Whether the box is so small that all its points share a cell.
  NEARGLOW_PORTABLE bool is_one_cell() const { return cells_per_half_ == 0; }

  /// These two take points that lie in the box.
  NEARGLOW_PORTABLE std::uint32_t cell_along(int axis, Number coordinate) const {
    const auto cell = static_cast<std::int32_t>((coordinate / 2 - half_min_[axis]) * cells_per_half_);
    return cell < side ? cell : side - 1;
  }

  NEARGLOW_PORTABLE std::uint32_t morton_code(Vec<Number, Dimensions> point) const {
    std::uint32_t code = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      code |= spread_bits<Dimensions>(cell_along(axis, point[axis])) << axis;
    }
    return code;
  }

 private:
  static constexpr std::int32_t side = 1 << hilbert_bits / Dimensions;

  Vec<Number, Dimensions> half_min_;  ///< Coordinates are halved so that their differences cannot overflow.
  Number cells_per_half_ = 0;
};

}  // namespace nearglow
