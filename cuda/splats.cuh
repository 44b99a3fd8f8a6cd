// Per-pixel accumulation on the GPU. Each block processes one batch of points at a time.
#pragma once

#include <cuda/atomic>

#include "cuda/launcher.cuh"

namespace nearglow {

/// In shade mode one atomic adds both count and shade, packed as `shade_sum << 28 | count`. Launches are kept
/// small enough that neither field overflows, and carry() then adds the words to the full accumulators.
inline constexpr int packed_count_bits = 28;

/// The image in device memory.
struct AccumulatorImage {
  unsigned long long* accumulators;  ///< An Accumulator for each pixel.
  unsigned long long* packed;        ///< For AccumulateMode::shade, a word for each pixel.
  unsigned width;
  std::byte* buckets = nullptr;  ///< Set if the points go through bins: see bins.cuh.
  unsigned buckets_per_bin = 0;
};

template <AccumulateMode Kind>
using Sums = std::array<unsigned, 1 + channels_of<Kind>>;

template <AccumulateMode Kind>
__device__ void add_to_image(const AccumulatorImage& image, unsigned x, unsigned y, const Sums<Kind>& sums) {
  const unsigned pixel = y * image.width + x;
  if constexpr (Kind == AccumulateMode::shade) {
    atomicAdd(image.packed + pixel, std::uint64_t{sums[1]} << packed_count_bits | sums[0]);
  } else {
    for (unsigned word = 0; word < sums.size(); ++word) {
      atomicAdd(image.accumulators + pixel * sums.size() + word, sums[word]);
    }
  }
}

/// Accumulates one block's 2D points into the image.
///
/// Global atomics on one address serialise, so crowded pixels are slow. A direct-mapped cache in shared
/// memory, indexed by (x % Side, y % Side), absorbs them: the first pixel to claim an entry keeps it until
/// flush(). A batch of sorted or clustered points hits, and costs one global atomic per pixel. Scattered
/// points miss, and cost one each.
template <AccumulateMode Kind, unsigned Side = 32>
class BlockSplats {
 public:
  static constexpr AccumulateMode mode = Kind;
  static constexpr unsigned batch_tiles = 64;

  /// Every thread of the block must create one, and pass a __syncthreads() before any adds a point.
  __device__ explicit BlockSplats(const AccumulatorImage& image) : image_(image), table_(shared_table()) {
    for (unsigned entry = threadIdx.x; entry < entries; entry += blockDim.x) {
      clear(entry);
    }
  }

  /// `color_of()` gives the point's colour, and is called only if that is needed.
  template <class ColorOf>
  __device__ void add(const ScreenPoint& spot, const ColorOf& color_of) {
    const PackedColor color = Kind == AccumulateMode::count ? 0 : color_of();
    Sums<Kind> sums{1};
    for (int channel = 0; channel < channels_of<Kind>; ++channel) {
      sums[1 + channel] = channel_of(color, channel);
    }
    add(static_cast<unsigned>(spot.x_px), static_cast<unsigned>(spot.y_px), sums);
  }

  __device__ void add(unsigned x, unsigned y, const Sums<Kind>& sums) {
    if (!claim(x, y)) return add_to_image<Kind>(image_, x, y, sums);
    for (unsigned word = 0; word < sums.size(); ++word) {
      atomicAdd(&table_.sums[word][entry_of(x, y)], sums[word]);
    }
  }

  /// Whether the pixel has an entry of the cache, or can take a free one.
  __device__ bool claim(unsigned x, unsigned y) {
    const unsigned pixel = y << 16 | x;
    unsigned& entry = table_.owners[entry_of(x, y)];
    unsigned owner =
        cuda::atomic_ref<unsigned, cuda::thread_scope_block>(entry).load(cuda::memory_order_relaxed);
    if (owner == pixel) return true;
    if (owner == nobody) owner = atomicCAS(&entry, nobody, pixel);
    return owner == pixel || owner == nobody;
  }

  /// Ends a batch. Every thread must call it, and pass a __syncthreads() before any adds another point.
  __device__ void flush(unsigned /*batch*/) {
    __syncthreads();
    for (unsigned entry = threadIdx.x; entry < entries; entry += blockDim.x) {
      const unsigned owner = table_.owners[entry];
      if (owner == nobody) continue;
      Sums<Kind> sums;
      for (unsigned word = 0; word < sums.size(); ++word) {
        sums[word] = table_.sums[word][entry];
      }
      add_to_image<Kind>(image_, owner & 0xFFFF, owner >> 16, sums);
      clear(entry);
    }
  }

 private:
  static constexpr unsigned entries = Side * Side;
  static constexpr unsigned nobody = UINT32_MAX;

  struct Table {
    unsigned owners[entries];
    unsigned sums[1 + channels_of<Kind>][entries];
  };

  __device__ static Table& shared_table() {
    __shared__ Table table;
    return table;
  }

  __device__ static unsigned entry_of(unsigned x, unsigned y) { return y % Side * Side + x % Side; }

  __device__ void clear(unsigned entry) {
    table_.owners[entry] = nobody;
    for (auto& sums : table_.sums) {
      sums[entry] = 0;
    }
  }

  AccumulatorImage image_;
  Table& table_;
};

/// Depth-tests points into the image. Nearly all are occluded, and a non-atomic early-Z read spares them
/// the atomic. A stale read costs only a redundant atomic.
template <>
class BlockSplats<AccumulateMode::depth> {
 public:
  static constexpr AccumulateMode mode = AccumulateMode::depth;
  static constexpr unsigned batch_tiles = 64;

  __device__ explicit BlockSplats(const AccumulatorImage& image) : image_(image) {}

  /// `layer` is that of the colour.
  template <class ColorOf>
  __device__ void add(const ScreenPoint& spot, const ColorOf& color_of, unsigned layer = 0) {
    auto* nearest = image_.accumulators +
                    (static_cast<unsigned>(spot.y_px) * image_.width + static_cast<unsigned>(spot.x_px));
    // The high 32 bits alone reject nearly all points, and do not depend on the colour.
    const unsigned seen = __ldca(reinterpret_cast<const unsigned*>(nearest) + 1);
    if (depth_splat(spot.depth, in_layer(0, layer)) >> 32 >= seen)
      atomicMax(nearest, depth_splat(spot.depth, color_of()));
  }

  __device__ void flush(unsigned /*batch*/) { __syncthreads(); }

 private:
  AccumulatorImage image_;
};

}  // namespace nearglow
