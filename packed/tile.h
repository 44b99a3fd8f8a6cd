#pragma once

#include <array>
#include <bit>

#include "core/color.h"
#include "core/tiles.h"

/// Packed tiles. A tile stores each field of its points as offsets from the field's least value, in just
/// enough bits (frame-of-reference coding). Nothing is lost.
namespace nearglow {

/// Fixed-point coordinates along one axis. The scale and the divisor are positive.
struct LatticeAxis {
  double scale = 1;
  double offset = 0;
  double divisor = 1;

  bool operator==(const LatticeAxis&) const = default;

  NEARGLOW_PORTABLE double coordinate(double integer) const { return (integer * scale + offset) / divisor; }
};

/// The positions that a LAS file or decimal text can hold.
using Lattice = std::array<LatticeAxis, 3>;

template <class Number>
using BitsOf = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;

/// A float's bits, changed so that they sort as the floats do.
template <class Number>
NEARGLOW_PORTABLE BitsOf<Number> ordered_bits(Number number) {
  constexpr BitsOf<Number> sign = BitsOf<Number>{1} << (8 * sizeof(Number) - 1);
  const auto bits = std::bit_cast<BitsOf<Number>>(number);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

template <class Number>
NEARGLOW_PORTABLE Number from_ordered_bits(BitsOf<Number> bits) {
  constexpr BitsOf<Number> sign = BitsOf<Number>{1} << (8 * sizeof(Number) - 1);
  return std::bit_cast<Number>((bits & sign) != 0 ? bits ^ sign : ~bits);
}

/// The fields of a point are its three axes, its row, and then its red, green and blue.
inline constexpr int row_field = 3;
inline constexpr int red_field = 4;
inline constexpr int tile_fields = 7;

/// A field of `bits` bits takes this many 32-bit words times `bits`, even in a tile that is not full.
inline constexpr unsigned words_per_bit = tile_rows / 32;

struct TileHeader {
  /// In place of a lattice's number: the coordinates are stored as their ordered_bits.
  static constexpr std::uint16_t no_lattice = UINT16_MAX;

  Point min;
  Point max;
  std::array<std::uint64_t, red_field> bases;  ///< Of the axes and the row.
  std::array<std::uint16_t, 3> color_sums;
  std::uint16_t points;
  std::uint16_t lattice;
  std::uint16_t first_word;  ///< Of its fields, within the page.
  std::array<std::uint8_t, 3> color_bases;
  std::array<std::uint8_t, 3> shifts;  ///< How many low bits of an axis's offsets are always 0, and left out.
  std::array<std::uint8_t, tile_fields> bits;

  NEARGLOW_PORTABLE unsigned words_before(int field) const {
    unsigned words = 0;
    for (int earlier = 0; earlier < field; ++earlier) {
      words += bits[earlier] * words_per_bit;
    }
    return words;
  }

  /// No row of the tile is larger.
  Row most_row() const { return bases[row_field] + ((Row{1} << bits[row_field]) - 1); }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Box<Number, Dimensions> box() const {
    return {Vec<Number, Dimensions>(min), Vec<Number, Dimensions>(max), points};
  }
};

/// One field of a tile's points. Reading it may touch the three words after its end.
struct BitStream {
  const std::uint32_t* words;
  unsigned bits;

  /// For fields of up to 32 bits.
  NEARGLOW_PORTABLE std::uint32_t narrow(unsigned index) const { return read(index * bits, bits); }

  NEARGLOW_PORTABLE std::uint64_t operator[](unsigned index) const {
    const unsigned low_bits = bits < 32 ? bits : 32;
    return std::uint64_t{read(index * bits + 32, bits - low_bits)} << 32 | read(index * bits, low_bits);
  }

 private:
  NEARGLOW_PORTABLE std::uint32_t read(unsigned first_bit, unsigned count) const {
    const std::uint32_t* at = words + first_bit / 32;
    const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
    return static_cast<std::uint32_t>((std::uint64_t{at[1]} << 32 | at[0]) >> first_bit % 32) & mask;
  }
};

/// The unit of memory, of the cache on disk and of paging: as many tiles as fit. Their headers fill it from
/// the front, and their fields from the back.
struct alignas(64) Page {
  static constexpr std::size_t size_bytes = 256 << 10;
  static constexpr unsigned size_words = size_bytes / sizeof(std::uint32_t);
  static constexpr unsigned most_tiles = 256;

  std::array<std::byte, size_bytes> bytes;

  NEARGLOW_PORTABLE const TileHeader& header(unsigned tile) const {
    return reinterpret_cast<const TileHeader*>(bytes.data())[tile];
  }
  NEARGLOW_PORTABLE const std::uint32_t* words() const {
    return reinterpret_cast<const std::uint32_t*>(bytes.data());
  }
};

/// Decodes the points of a tile.
class TileView {
 public:
  /// `lattices` are those of the whole set.
  NEARGLOW_PORTABLE TileView(const Page& page, unsigned tile, const Lattice* lattices)
      : header_(&page.header(tile)), words_(page.words() + header_->first_word), lattices_(lattices) {}

  NEARGLOW_PORTABLE const TileHeader& header() const { return *header_; }
  NEARGLOW_PORTABLE unsigned points() const { return header_->points; }

  /// Null if the tile has none. A set of float32 points has none at all.
  NEARGLOW_PORTABLE const Lattice* lattice() const {
    return header_->lattice != TileHeader::no_lattice ? lattices_ + header_->lattice : nullptr;
  }

  NEARGLOW_PORTABLE BitStream field(int which) const {
    return {words_ + header_->words_before(which), header_->bits[which]};
  }

  NEARGLOW_PORTABLE Row row(unsigned index) const {
    return header_->bases[row_field] + field(row_field)[index];
  }

  /// Only in a set that has colours.
  NEARGLOW_PORTABLE PackedColor color(unsigned index) const {
    PackedColor color = rgb_flag;
    for (int channel = 0; channel < 3; ++channel) {
      color |= (header_->color_bases[channel] + field(red_field + channel).narrow(index)) << 8 * channel;
    }
    return color;
  }

  template <class Number>
  NEARGLOW_PORTABLE Number coordinate(int axis, std::uint64_t offset) const {
    const std::uint64_t code = header_->bases[axis] + (offset << header_->shifts[axis]);
    if constexpr (std::is_same_v<Number, double>) {
      if (const Lattice* grid = lattice())
        return (*grid)[axis].coordinate(static_cast<double>(static_cast<std::int64_t>(code)));
    }
    return from_ordered_bits<Number>(static_cast<BitsOf<Number>>(code));
  }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Vec<Number, Dimensions> point(unsigned index) const {
    Vec<Number, Dimensions> point;
    for (int axis = 0; axis < Dimensions; ++axis) {
      point[axis] = coordinate<Number>(axis, field(axis)[index]);
    }
    return point;
  }

 private:
  const TileHeader* header_;
  const std::uint32_t* words_;
  const Lattice* lattices_;
};

}  // namespace nearglow
