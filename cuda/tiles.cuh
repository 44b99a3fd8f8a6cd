#pragma once

#include <array>

#include "cuda/launcher.cuh"

namespace nearglow {

/// BVH levels: tiles, groups of 32 tiles, and branches of 32 groups.
inline constexpr int tile_levels = 3;

__host__ __device__ constexpr Row rows_under(int level) {
  return level == 0 ? tile_rows : tile_fanout * rows_under(level - 1);
}

/// A kernel's view of the BVH. The first `sorted_rows` points are in tiles, and the rest are in row order.
struct TileIndex {
  Row sorted_rows = 0;
  int chunk_bits = 0;                        ///< 2^chunk_bits rows are sorted at a time.
  int volume_bits = 0;                       ///< A row never leaves its volume of 2^volume_bits rows.
  const std::uint32_t* offsets = nullptr;    ///< For each sorted slot, its row within its volume.
  const std::uint8_t* row_chunk = nullptr;   ///< For each sorted row, its chunk, if a volume has several.
  const std::uint8_t* row_bucket = nullptr;  ///< For each sorted row, which 256th of that chunk it went to.
  std::array<const void*, tile_levels> levels{};
  const PackedColor* pick_mask = nullptr;  ///< Per-slot colours and flags. Null if all are pickable.

  __device__ PackedColor mask_at(Row slot) const { return pick_mask != nullptr ? pick_mask[slot] : 0; }

  __host__ __device__ Row volume_start(Row slot) const { return slot >> volume_bits << volume_bits; }
  __device__ Row row_at(Row slot) const {
    return slot < sorted_rows ? volume_start(slot) + offsets[slot] : slot;
  }

  __device__ Row bucket_rows() const { return Row{1} << (chunk_bits - 8); }
  /// The first slot of the bucket that holds a sorted row.
  __device__ Row bucket_start(Row row) const {
    const Row chunk = row_chunk != nullptr ? row_chunk[row] : 0;
    return volume_start(row) + (chunk << chunk_bits) + row_bucket[row] * bucket_rows();
  }

  /// Whether a box of `level` has any sorted rows under it, and so exists.
  __device__ bool has_box(int level, Row box) const { return box * rows_under(level) < sorted_rows; }

  template <class Points>
  __device__ const auto& box(int level, Row box) const {
    return static_cast<const Box<typename Points::Number, Points::axis_count>*>(levels[level])[box];
  }
};

/// Slots that are sorted together: the same part of each of several consecutive chunks. A whole chunk is a
/// stripe with one part.
struct Stripe {
  Row first;
  unsigned rows;
  int part_bits;
  int chunk_bits;

  __device__ Row slot(unsigned i) const {
    return first + (Row{i >> part_bits} << chunk_bits) + (i & ((1U << part_bits) - 1));
  }
};

/// Builds the BVH by sorting points in place along a Hilbert curve, with scratch memory for one chunk.
///
/// First each chunk is sorted by itself. If the rows came in no order, the same part of every chunk then
/// covers the same ground. So sorting each stripe across a volume gives nearly the tiles that one sort of the
/// whole volume would. The BVH is valid after every step.
class DeviceTiles {
 public:
  /// Keeps five bytes per point, and a sixth if there are stripes. Throws OutOfMemory.
  DeviceTiles(Launcher& launcher, const Positions& interleaved);

  const TileIndex& index() const { return index_; }
  double sorted_share() const {
    return done_ < steps_.size() ? static_cast<double>(done_) / static_cast<double>(steps_.size()) : 1;
  }

  /// Starts the next step of sorting `coordinates`, and `colors` unless that is null.
  void sort_next(std::byte* coordinates, PackedColor* colors, const MortonEncoder& morton);

  /// Permutes the arrays in place, back to row order. Either may be null. This uses up the index.
  void unsort(std::byte* coordinates, PackedColor* colors) &&;

 private:
  /// Adds the stripes to the steps, if there is memory for `row_chunk`.
  void plan_stripes();

  template <class Points>
  void sort(const Stripe& stripe, typename Points::Value* points, PackedColor* colors,
            const MortonEncoder& morton);
  template <class Points>
  void rebuild_boxes(const Stripe& stripe, const typename Points::Value* points);

  Launcher& launcher_;
  Positions positions_;
  TileIndex index_;
  std::vector<Stripe> steps_;
  std::size_t done_ = 0;
  DeviceArray<std::uint32_t> offsets_;
  DeviceArray<std::uint8_t> row_chunk_;
  DeviceArray<std::uint8_t> row_bucket_;
  std::array<DeviceArray<std::byte>, tile_levels> levels_;

  struct Scratch {
    DeviceArray<std::byte> keys_then_items;  ///< The sort's key double buffer, then each reordered array.
    DeviceArray<std::uint32_t> order;        ///< The sort's value double buffer.
    DeviceArray<std::byte> for_cub;
    std::size_t cub_bytes = 0;
  } scratch_;
};

}  // namespace nearglow
