#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/nearest.h"

/// The answers of a NeighbourIndex, and the float32 filter that spares it most exact distances.
namespace nearglow {

inline constexpr std::uint32_t no_row = UINT32_MAX;
inline constexpr unsigned rough_children = 32;

/// Two parallel arrays of answers.
struct HitArrays {
  double* distances = nullptr;
  Row* rows = nullptr;

  NEARGLOW_PORTABLE HitArrays from(Row first) const { return {distances + first, rows + first}; }
};

/// A point's exact distance and its row. The smaller of two hits is the better one.
struct Hit {
  /// Distances sort like their bits, and comparing those spares a desktop GPU its slow float64 unit.
  std::uint64_t distance_bits;
  std::uint32_t row;

  NEARGLOW_PORTABLE static Hit at(double distance, std::uint32_t row) {
    return {std::bit_cast<std::uint64_t>(distance), row};
  }
  NEARGLOW_PORTABLE static Hit none() { return at(HUGE_VAL, no_row); }

  NEARGLOW_PORTABLE double distance() const { return std::bit_cast<double>(distance_bits); }
  NEARGLOW_PORTABLE bool operator<(const Hit& other) const {
    return distance_bits < other.distance_bits || (distance_bits == other.distance_bits && row < other.row);
  }

  NEARGLOW_PORTABLE void write(HitArrays hits, Row index, Row all_rows) const {
    hits.distances[index] = distance();
    hits.rows[index] = row == no_row ? all_rows : row;
  }
};

/// The bits of a squared distance in float32, with a child's number in the lowest five. It is within a part
/// in 2^17 of the truth, unless it has overflowed or underflowed.
NEARGLOW_PORTABLE Key rough_key(float squared, unsigned child) {
  return (std::bit_cast<Key>(squared) & ~(rough_children - 1)) | child;
}

/// What a hit must be better than. Rough keys decide nearly always, and only between the two thresholds does
/// it take an exact distance.
struct HitLimit {
  Hit hit;
  Key passes_below;
  Key fails_above;

  NEARGLOW_PORTABLE explicit HitLimit(Hit worst) : hit(worst) {
    constexpr float underflow = 0x1p-110F;
    const auto distance = static_cast<float>(worst.distance());
    passes_below = rough_key(std::max(distance * (distance * (1 - 0x1p-16F)) - underflow, 0.0F), 0);
    fails_above = rough_key(distance * (distance * (1 + 0x1p-16F)) + underflow, rough_children - 1);
  }

  static HitLimit below(double distance) { return HitLimit(Hit::at(std::max(0.0, distance), 0)); }
  /// `distance` must not be negative.
  static HitLimit up_to(double distance) { return HitLimit(Hit::at(std::abs(distance), no_row)); }
};

}  // namespace nearglow
