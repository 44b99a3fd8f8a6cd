#pragma once

#include <array>

#include "core/hash.h"
#include "core/tiles.h"

/// The levels of detail of a packed set. A hash of its row puts each point in just one level, and each level
/// is sorted by itself. So the coarse levels are even samples of the whole that take few pages.
namespace nearglow {

inline constexpr int lod_levels = 3;

/// The LodSlice that each level makes up: 1, 15 and 240 points of every 256.
inline constexpr std::array<unsigned, lod_levels + 1> level_starts{0, 1, 16, tile_rows};

/// The level that holds the start of a LodSlice.
constexpr int level_at(unsigned lod) {
  return int{lod >= level_starts[1]} + int{lod >= level_starts[2]};
}

inline int level_of_row(Row row) {
  return level_at(hash_of_row(row) % tile_rows);
}

/// The points of each tile that make up a slice of the whole set, which must lie within one level.
constexpr LodSlice within_level(LodSlice lod) {
  const unsigned start = level_starts[level_at(lod.first)];
  const unsigned length = level_starts[level_at(lod.first) + 1] - start;
  return {(lod.first - start) * tile_rows / length, (lod.last - start) * tile_rows / length};
}

}  // namespace nearglow
