#pragma once

#include <future>
#include <vector>

#include "cpu/tile_chunk.h"

namespace nearglow {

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
