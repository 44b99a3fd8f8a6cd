#pragma once

#include <span>
#include <vector>

#include "packed/tile.h"

/// Packing and unpacking whole tiles on the CPU, with the widest vectors that it has.
namespace nearglow {

/// A point that is being sorted.
struct LoosePoint {
  static constexpr int row_bits = 40;

  Point position;
  std::uint64_t color_and_row;  ///< Red, green and blue lie above the row.

  static LoosePoint of(const Point& position, Row row, PackedColor color) {
    return {position, std::uint64_t{color} << row_bits | row};
  }
  Row row() const { return color_and_row & ((Row{1} << row_bits) - 1); }
};

/// The lattices that a source's rows may lie on. They are only hints: each point is checked.
struct Lattices {
  std::vector<Lattice> all;

  /// From `first` on, until the next run, rows are likely on lattice `number`.
  struct Run {
    Row first;
    std::uint16_t number;
  };
  std::vector<Run> runs;

  /// For tiles whose points come from runs with different lattices.
  std::uint16_t common = TileHeader::no_lattice;

  std::uint16_t likely_for(Row row) const;
};

/// A tile that is not yet in a page.
struct LooseTile {
  static constexpr unsigned most_words = (3 * 64 + LoosePoint::row_bits + 3 * 8) * words_per_bit;

  TileHeader header;
  std::array<std::uint32_t, most_words> words;
};

/// Packs 1 to 256 points with finite positions. With `type` float32 they must all be such numbers.
void pack_tile(std::span<const LoosePoint> points, int dimensions, NumberType type, const Lattices& lattices,
               LooseTile& tile);

/// All points of a tile that was packed as float64.
void unpack_tile(const TileView& tile, int dimensions, LoosePoint* points);

/// These write the points of a slice, which must end within the tile. Positions are interleaved.
void unpack_positions(const TileView& tile, LodSlice slice, int dimensions, NumberType type, void* positions);
void unpack_rows(const TileView& tile, LodSlice slice, Row* rows);
void unpack_colors(const TileView& tile, LodSlice slice, PackedColor* colors);

}  // namespace nearglow
