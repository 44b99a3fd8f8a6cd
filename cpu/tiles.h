#pragma once

#include <future>
#include <vector>

#include "core/point_set.h"

namespace nearglow {

/// A Morton-sorted copy of a range of rows, with its BVH.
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

  /// Level 0 has one box per tile, and the top level has at most tile_fanout boxes.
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

/// The incrementally built index: sorted chunks that cover a prefix of the rows, and one being sorted.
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

  /// Replaces the colours (null for none), and stops reading the old array. Never fails: if memory runs out,
  /// the index is dropped.
  void recolor(const PackedColor* colors);

  void clear();

  /// As PointSet::drop_index.
  bool give_up();

 private:
  Row chunk_rows_;
  Row sorted_rows_ = 0;
  bool has_no_room_ = false;
  std::vector<TileChunk> chunks_;
  std::future<TileChunk> next_;
};

}  // namespace nearglow
