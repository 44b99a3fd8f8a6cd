#include "packed/tile_codec.h"

#include <algorithm>
#include <cstring>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "packed/tile_codec.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

template <class Item>
using PerPoint = std::array<Item, tile_rows>;

/// Adding it rounds a number below 2^51 to an integer, and leaves that in the low bits. Unlike a conversion
/// this vectorises on every instruction set.
constexpr double rounder = 0x1.8p52;
constexpr auto rounder_bits = std::bit_cast<std::uint64_t>(rounder);

struct CodeRange {
  std::uint64_t least;
  std::uint64_t most;
};

/// Replaces codes with their offsets, and sets how they are stored.
template <class Code>
CodeRange make_offsets(PerPoint<Code>& codes, std::uint8_t& bits, std::uint8_t* shift = nullptr) {
  Code least = codes[0];
  Code most = codes[0];
  Code varying = 0;
  for (const Code code : codes) {
    least = std::min(least, code);
    most = std::max(most, code);
    varying |= code ^ codes[0];
  }
  const int zeros = shift != nullptr && varying != 0 ? std::countr_zero(varying) : 0;
  for (Code& code : codes) {
    code = (code - least) >> zeros;
  }
  bits = static_cast<std::uint8_t>(std::bit_width(static_cast<Code>((most - least) >> zeros)));
  if (shift != nullptr) *shift = static_cast<std::uint8_t>(zeros);
  return {least, most};
}

void join_pairs(const std::uint64_t* HWY_RESTRICT values, std::size_t pairs, std::uint64_t bits,
                std::uint64_t* HWY_RESTRICT joined) {
  for (std::size_t i = 0; i < pairs; ++i) {
    joined[i] = values[2 * i] | values[2 * i + 1] << bits;
  }
}

/// Appends values of `bits` bits, up to 64, and returns the end. Values are joined in pairs while they fit a
/// word, since that vectorises and what follows does not.
std::uint32_t* write_bits(const PerPoint<std::uint64_t>& given, unsigned bits, std::uint32_t* words) {
  PerPoint<std::uint64_t> room;
  const std::uint64_t* values = given.data();
  unsigned count = bits > 0 ? tile_rows : 0;
  for (; count > 0 && bits <= 32; bits *= 2) {
    count /= 2;
    join_pairs(values, count, bits, &room[count]);
    values = &room[count];
  }
  std::uint64_t pending = 0;
  for (unsigned i = 0, filled = 0; i < count; ++i) {
    pending |= values[i] << filled;
    std::memcpy(words, &pending, sizeof pending);
    const bool is_full = filled + bits >= 64;
    words += is_full ? 2 : 0;
    pending = is_full ? values[i] >> 1 >> (63 - filled) : pending;
    filled = (filled + bits) % 64;
  }
  return words;
}

/// False unless every coordinate is exactly on the lattice. The codes are biased by rounder_bits.
bool code_on_lattice(const PerPoint<double>& coordinates, const LatticeAxis lattice,
                     PerPoint<std::uint64_t>& codes) {
  const double per_scale = 1 / lattice.scale;
  std::uint64_t misses = 0;
  for (unsigned i = 0; i < tile_rows; ++i) {
    const double biased = (coordinates[i] * lattice.divisor - lattice.offset) * per_scale + rounder;
    codes[i] = std::bit_cast<std::uint64_t>(biased);
    misses |= (codes[i] ^ rounder_bits) >> 52;
    misses |= std::bit_cast<std::uint64_t>(lattice.coordinate(biased - rounder)) ^
              std::bit_cast<std::uint64_t>(coordinates[i]);
  }
  return misses == 0;
}

template <class Number>
void code_as_bits(const PerPoint<double>& coordinates, PerPoint<std::uint64_t>& codes) {
  for (unsigned i = 0; i < tile_rows; ++i) {
    codes[i] = ordered_bits(static_cast<Number>(coordinates[i]));
  }
}

std::uint32_t* pack_positions(const std::array<PerPoint<double>, 3>& axes, int dimensions, NumberType type,
                              const Lattices& lattices, Row some_row, LooseTile& tile) {
  TileHeader& header = tile.header;
  std::array<PerPoint<std::uint64_t>, 3> codes;
  const auto fits = [&](std::uint16_t number) {
    bool holds = type == NumberType::float64 && number != TileHeader::no_lattice;
    for (int axis = 0; holds && axis < dimensions; ++axis) {
      holds = code_on_lattice(axes[axis], lattices.all[number][axis], codes[axis]);
    }
    header.lattice = holds ? number : TileHeader::no_lattice;
    return holds;
  };
  const bool has_lattice = fits(lattices.likely_for(some_row)) || fits(lattices.common);

  std::uint32_t* words = tile.words.data();
  for (int axis = 0; axis < dimensions; ++axis) {
    const bool is_narrow = type == NumberType::float32;
    if (!has_lattice) (is_narrow ? code_as_bits<float> : code_as_bits<double>)(axes[axis], codes[axis]);
    const auto decoded = [&](std::uint64_t code) -> double {
      if (has_lattice)
        return lattices.all[header.lattice][axis].coordinate(std::bit_cast<double>(code) - rounder);
      return is_narrow ? from_ordered_bits<float>(static_cast<std::uint32_t>(code))
                       : from_ordered_bits<double>(code);
    };
    const CodeRange range = make_offsets(codes[axis], header.bits[axis], &header.shifts[axis]);
    header.bases[axis] = range.least - (has_lattice ? rounder_bits : 0);
    header.min[axis] = decoded(range.least);
    header.max[axis] = decoded(range.most);
    words = write_bits(codes[axis], header.bits[axis], words);
  }
  return words;
}

void pack(std::span<const LoosePoint> points, int dimensions, NumberType type, const Lattices& lattices,
          LooseTile& tile) {
  // A tile that is not full repeats its first point.
  std::array<PerPoint<double>, 3> axes;
  PerPoint<std::uint64_t> others;
  const auto take = [&](std::size_t i, const LoosePoint& point) {
    axes[0][i] = point.position.x;
    axes[1][i] = point.position.y;
    axes[2][i] = point.position.z;
    others[i] = point.color_and_row;
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    take(i, points[i]);
  }
  for (std::size_t i = points.size(); i < tile_rows; ++i) {
    take(i, points.front());
  }

  TileHeader& header = tile.header;
  std::memset(static_cast<void*>(&header), 0, sizeof header);  // Its padding goes to disk too.
  header.points = static_cast<std::uint16_t>(points.size());
  std::uint32_t* words = pack_positions(axes, dimensions, type, lattices, points.front().row(), tile);

  PerPoint<std::uint64_t> offsets;
  for (unsigned i = 0; i < tile_rows; ++i) {
    offsets[i] = others[i] & ((Row{1} << LoosePoint::row_bits) - 1);
  }
  header.bases[row_field] = make_offsets(offsets, header.bits[row_field]).least;
  words = write_bits(offsets, header.bits[row_field], words);

  for (int channel = 0; channel < 3; ++channel) {
    PerPoint<std::uint32_t> levels;
    for (unsigned i = 0; i < tile_rows; ++i) {
      levels[i] = channel_of(static_cast<PackedColor>(others[i] >> LoosePoint::row_bits), channel);
    }
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      sum += levels[i];
    }
    header.color_sums[channel] = static_cast<std::uint16_t>(sum);
    std::uint8_t& bits = header.bits[red_field + channel];
    header.color_bases[channel] = static_cast<std::uint8_t>(make_offsets(levels, bits).least);
    std::ranges::copy(levels, offsets.begin());
    words = write_bits(offsets, bits, words);
  }
}

/// Writes a slice's values from the start of `values`.
void read_bits(const BitStream stream, const LodSlice slice, std::uint64_t* HWY_RESTRICT values) {
  constexpr unsigned most_in_one_load = 57;
  if (stream.bits == 0) return void(std::fill_n(values, slice.last - slice.first, 0));
  if (stream.bits > most_in_one_load) {
    for (unsigned i = slice.first; i < slice.last; ++i) {
      values[i - slice.first] = stream[i];
    }
    return;
  }
  const auto* bytes = reinterpret_cast<const std::byte*>(stream.words);
  const std::uint64_t mask = (std::uint64_t{1} << stream.bits) - 1;
  std::size_t bit = std::size_t{slice.first} * stream.bits;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < slice.last - slice.first; ++i, bit += stream.bits) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + bit / 8, sizeof word);
    values[i] = word >> bit % 8 & mask;
  }
}

template <class Number>
void read_axis(const TileView& tile, int axis, LodSlice slice, Number* HWY_RESTRICT coordinates) {
  PerPoint<std::uint64_t> offsets;
  read_bits(tile.field(axis), slice, offsets.data());
  const std::size_t count = slice.last - slice.first;
  const std::uint64_t base = tile.header().bases[axis];
  const unsigned shift = tile.header().shifts[axis];
  if (tile.lattice() == nullptr) {
    for (std::size_t i = 0; i < count; ++i) {
      coordinates[i] = from_ordered_bits<Number>(static_cast<BitsOf<Number>>(base + (offsets[i] << shift)));
    }
  } else if constexpr (std::is_same_v<Number, double>) {
    const LatticeAxis lattice = (*tile.lattice())[axis];
    for (std::size_t i = 0; i < count; ++i) {
      const auto biased = std::bit_cast<double>(rounder_bits + base + (offsets[i] << shift));
      coordinates[i] = lattice.coordinate(biased - rounder);
    }
  }
}

void read_positions(const TileView& tile, LodSlice slice, int dimensions, NumberType type, void* positions) {
  with_type({.dimensions = dimensions, .type = type}, [&]<class Points>(const Points&) {
    using Number = typename Points::Number;
    std::array<PerPoint<Number>, Points::axis_count> axes;
    for (int axis = 0; axis < Points::axis_count; ++axis) {
      read_axis(tile, axis, slice, axes[axis].data());
    }
    auto* HWY_RESTRICT next = static_cast<Number*>(positions);
    for (std::size_t i = 0; i < slice.last - slice.first; ++i) {
      for (int axis = 0; axis < Points::axis_count; ++axis) {
        next[i * Points::axis_count + axis] = axes[axis][i];
      }
    }
  });
}

void read_rows(const TileView& tile, LodSlice slice, Row* HWY_RESTRICT rows) {
  read_bits(tile.field(row_field), slice, rows);
  const Row base = tile.header().bases[row_field];
  for (std::size_t i = 0; i < slice.last - slice.first; ++i) {
    rows[i] += base;
  }
}

void read_colors(const TileView& tile, LodSlice slice, PackedColor* HWY_RESTRICT colors) {
  const auto& [red, green, blue] = tile.header().color_bases;
  const PackedColor base = color_from_rgb(red, green, blue);
  std::array<PerPoint<std::uint64_t>, 3> offsets;
  for (int channel = 0; channel < 3; ++channel) {
    read_bits(tile.field(red_field + channel), slice, offsets[channel].data());
  }
  for (std::size_t i = 0; i < slice.last - slice.first; ++i) {
    colors[i] = base + static_cast<PackedColor>(offsets[0][i] | offsets[1][i] << 8 | offsets[2][i] << 16);
  }
}

void unpack(const TileView& tile, int dimensions, LoosePoint* HWY_RESTRICT points) {
  const LodSlice all{0, tile.points()};
  std::array<PerPoint<double>, 3> axes;
  for (int axis = 0; axis < dimensions; ++axis) {
    read_axis(tile, axis, all, axes[axis].data());
  }
  if (dimensions == 2) axes[2].fill(0);
  PerPoint<Row> rows;
  read_rows(tile, all, rows.data());
  PerPoint<PackedColor> colors;
  read_colors(tile, all, colors.data());
  for (std::size_t i = 0; i < all.last; ++i) {
    points[i] = LoosePoint::of({axes[0][i], axes[1][i], axes[2][i]}, rows[i], colors[i]);
  }
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(pack);
HWY_EXPORT(read_colors);
HWY_EXPORT(read_positions);
HWY_EXPORT(read_rows);
HWY_EXPORT(unpack);

std::uint16_t Lattices::likely_for(Row row) const {
  const auto after = std::ranges::upper_bound(runs, row, {}, &Run::first);
  return after != runs.begin() ? after[-1].number : TileHeader::no_lattice;
}

void pack_tile(std::span<const LoosePoint> points, int dimensions, NumberType type, const Lattices& lattices,
               LooseTile& tile) {
  HWY_DYNAMIC_DISPATCH(pack)(points, dimensions, type, lattices, tile);
}

void unpack_tile(const TileView& tile, int dimensions, LoosePoint* points) {
  HWY_DYNAMIC_DISPATCH(unpack)(tile, dimensions, points);
}

void unpack_positions(const TileView& tile, LodSlice slice, int dimensions, NumberType type,
                      void* positions) {
  HWY_DYNAMIC_DISPATCH(read_positions)(tile, slice, dimensions, type, positions);
}

void unpack_rows(const TileView& tile, LodSlice slice, Row* rows) {
  HWY_DYNAMIC_DISPATCH(read_rows)(tile, slice, rows);
}

void unpack_colors(const TileView& tile, LodSlice slice, PackedColor* colors) {
  HWY_DYNAMIC_DISPATCH(read_colors)(tile, slice, colors);
}

}  // namespace nearglow
#endif
