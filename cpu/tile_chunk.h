#pragma once

#include <vector>

#include "core/buffer.h"
#include "core/engine.h"
#include "core/point_array.h"

namespace nearglow {

/// A sorted copy of some consecutive rows, with the boxes over it.
class TileChunk {
 public:
  /// Sorts `positions`, which are the rows from `first_row` on, with all threads. `colors` may be null.
  TileChunk(const Positions& positions, const PackedColor* colors, Row first_row,
            const MortonEncoder& morton);

  /// `colors` is null, or has one for each row of the whole set. Throws OutOfMemory.
  void recolor(const PackedColor* colors);

  /// In sorted order.
  Positions positions() const { return points_.positions(); }
  const PackedColor* colors() const { return colors_.data(); }

  Row row_at(Row slot) const { return first_row_ + offsets_[slot]; }

  /// Level 0 has a box for each tile, and the last has no more than one box of a further level would hold.
  int levels() const { return static_cast<int>(levels_.size()); }

  template <class Number, int Dimensions>
  std::span<const Box<Number, Dimensions>> boxes(int level) const {
    using Item = Box<Number, Dimensions>;
    return {reinterpret_cast<const Item*>(levels_[level].data()), levels_[level].size() / sizeof(Item)};
  }

 private:
  template <class Number, int Dimensions>
  void build(const TypedPositions<Number, Dimensions>& source, const PackedColor* colors,
             const MortonEncoder& morton);

  Row first_row_;
  PointArray points_;
  Buffer<std::uint32_t> offsets_;
  Buffer<PackedColor> colors_;
  std::vector<Buffer<std::byte>> levels_;
};

}  // namespace nearglow
