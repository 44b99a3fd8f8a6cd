#pragma once

#include <algorithm>

#include "core/bounds.h"
#include "core/box.h"

/// The BVH over static points, which are sorted along a space-filling curve. Each leaf, or tile,
/// holds this many consecutive points. A slot is an index into the sorted array.
namespace nearglow {

inline constexpr unsigned tile_rows = 256;

/// The BVH's branching factor: one child per lane of a warp.
inline constexpr unsigned tile_fanout = 32;

NEARGLOW_PORTABLE constexpr Row divide_up(Row count, Row by) {
  return (count + by - 1) / by;
}

/// A progressive LOD step: the index range [first, last) within every tile, and within every 256 unsorted
/// rows. Each slice is a sparse sample of the whole picture, so slices can be drawn one after another.
struct LodSlice {
  unsigned first = 0;
  unsigned last = tile_rows;

  bool operator==(const LodSlice&) const = default;
};

/// The rank, among `sorted_rows` that were sorted together, of the point stored at `slot`. Full tiles are
/// permuted with a golden-ratio stride, so that any LodSlice samples the tile evenly.
NEARGLOW_PORTABLE unsigned lod_order(unsigned slot, unsigned sorted_rows) {
  const unsigned tile_start = slot - slot % tile_rows;
  return tile_start + tile_rows <= sorted_rows ? tile_start + slot * 157 % tile_rows : slot;
}

/// Moves bit i to bit i * Dimensions.
template <int Dimensions>
NEARGLOW_PORTABLE std::uint32_t spread_bits(std::uint32_t bits) {
  if constexpr (Dimensions == 2) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
  } else {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
  }
}

/// Whether an axis of this length is so much shorter than the widest that it must have another unit.
constexpr bool has_other_unit(double length, double widest, int dimensions) {
  return length > 0 && length * (dimensions == 2 ? 50 : 1000) < widest;
}

/// Computes 32-bit Morton codes on a grid over the robust bounds. Outliers are clamped to the edge cells,
/// which costs some speed but changes no result.
class MortonEncoder {
 public:
  MortonEncoder(const Bounds& robust_bounds, int dimensions) : half_min_(robust_bounds.min / 2.0) {
    // Cells are cubes, unless the axes have different units.
    const Point half_size = robust_bounds.half_size();
    const double widest = std::max({half_size.x, half_size.y, half_size.z});
    for (int axis = 0; axis < dimensions; ++axis) {
      const bool is_apart = has_other_unit(half_size[axis], widest, dimensions);
      cells_per_half_[axis] = (1 << bits_per_axis(dimensions)) / (is_apart ? half_size[axis] : widest);
    }
  }

  /// Non-finite points sort last.
  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE std::uint32_t operator()(Vec<Number, Dimensions> point) const {
    constexpr double last_cell = (1 << bits_per_axis(Dimensions)) - 1;
    std::uint32_t place = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const double cell = (point[axis] / 2.0 - half_min_[axis]) * cells_per_half_[axis];
      const auto whole = static_cast<std::int32_t>(cell > 0 ? (cell < last_cell ? cell : last_cell) : 0);
      place |= spread_bits<Dimensions>(whole) << axis;
    }
    return Box<Number, Dimensions>::has_position(point) ? place : UINT32_MAX;
  }

 private:
  NEARGLOW_PORTABLE static constexpr int bits_per_axis(int dimensions) { return 32 / dimensions; }

  Point half_min_;  ///< Coordinates are halved so that their differences cannot overflow.
  Point cells_per_half_{0.0};
};

}  // namespace nearglow
