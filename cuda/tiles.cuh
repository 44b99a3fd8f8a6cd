#pragma once

#include <array>

#include "cuda/launcher.cuh"

namespace nearglow {

/// BVH levels: tiles, groups of 32 tiles, and branches of 32 groups. A search gives each branch a warp.
inline constexpr int tile_levels = 3;

__host__ __device__ constexpr Row rows_under(int level) {
  return level == 0 ? tile_rows : tile_fanout * rows_under(level - 1);
}

/// A kernel's view of the BVH. The first `sorted_rows` points are in tiles, and the rest are in row order.
struct TileIndex {
  Row sorted_rows = 0;
  int chunk_bits = 0;                        ///< Each 2^chunk_bits rows are sorted among themselves.
  const std::uint32_t* offsets = nullptr;    ///< For each sorted slot, its row within its chunk.
  const std::uint8_t* row_bucket = nullptr;  ///< For each sorted row, which 256th of its chunk it went to.
  std::array<const void*, tile_levels> levels{};
  const PackedColor* pick_mask = nullptr;  ///< Per-slot colours and flags. Null if all are pickable.

  __device__ PackedColor mask_at(Row slot) const { return pick_mask != nullptr ? pick_mask[slot] : 0; }

  __device__ Row chunk_start(Row slot) const { return slot >> chunk_bits << chunk_bits; }
  __device__ Row row_at(Row slot) const {
    return slot < sorted_rows ? chunk_start(slot) + offsets[slot] : slot;
  }

  /// Whether a box of `level` has any sorted rows under it, and so exists.
  __device__ bool has_box(int level, Row box) const { return box * rows_under(level) < sorted_rows; }

  template <class Points>
  __device__ const auto& box(int level, Row box) const {
    return static_cast<const Box<typename Points::Number, Points::axis_count>*>(levels[level])[box];
  }
};

/// Builds the BVH by sorting points in place, one chunk at a time. It keeps five bytes per point, plus
/// scratch memory for one chunk until the last is sorted.
class DeviceTiles {
 public:
  /// Throws OutOfMemory.
  DeviceTiles(Launcher& launcher, const Positions& interleaved);

  const TileIndex& index() const { return index_; }

  /// Starts sorting the next chunk of `coordinates`, and of `colors` unless that is null.
  void sort_next(std::byte* coordinates, PackedColor* colors, const MortonEncoder& morton);

 private:
  template <class Points>
  void sort_chunk(typename Points::Value* points, PackedColor* colors, unsigned rows,
                  const MortonEncoder& morton);

  Launcher& launcher_;
  Positions positions_;
  TileIndex index_;
  DeviceArray<std::uint32_t> offsets_;
  DeviceArray<std::uint8_t> row_bucket_;
  std::array<DeviceArray<std::byte>, tile_levels> levels_;

  struct Scratch {
    DeviceArray<std::byte> keys_then_points;  ///< The sort's key double buffer, then reordered points.
    DeviceArray<std::uint32_t> offsets;       ///< The sort's value double buffer.
    DeviceArray<std::byte> for_cub;
    std::size_t cub_bytes = 0;
  } scratch_;
};

}  // namespace nearglow
