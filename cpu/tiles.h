#pragma once

#include <future>
#include <vector>

#include "core/point_set.h"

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

/// The better of `best` and the chunk's own best point.
Candidate search_tiles(const TileChunk& chunk, const Metric& metric, Candidate best);

/// Appends the chunk's candidates that are no worse than `limit`, until `found` has `most`.
void collect_from_tiles(const TileChunk& chunk, const Metric& metric, Candidate limit, std::size_t most,
                        std::vector<Candidate>& found);

/// The chunks that are sorted so far, which cover the first rows of a set, and the one that is under way.
class CpuTiles {
 public:
  explicit CpuTiles(Row chunk_rows) : chunk_rows_(chunk_rows) {}

  const std::vector<TileChunk>& chunks() const { return chunks_; }
  Row sorted_rows() const { return sorted_rows_; }

  /// As PointSetInfo::indexed_share, for a set of `count` rows.
  double sorted_share(Row count) const {
    return has_no_room_ || sorted_rows_ == count
               ? 1
               : static_cast<double>(sorted_rows_) / static_cast<double>(count);
  }

  /// As PointSet::build_index. The positions and colours must stay as they are until recolor() or clear().
  void sort(const Positions& positions, const PackedColor* colors, const Bounds& robust_bounds,
            double seconds);

  /// Takes the rows' new colours, or null for none, and lets go of the old. It never fails: chunks that have
  /// no room for colours are dropped.
  void recolor(const PackedColor* colors);

  void clear();

 private:
  Row chunk_rows_;
  Row sorted_rows_ = 0;
  bool has_no_room_ = false;
  std::vector<TileChunk> chunks_;
  std::future<TileChunk> next_;
};

}  // namespace nearglow
