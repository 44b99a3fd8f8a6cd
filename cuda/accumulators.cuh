// Per-pixel accumulation on the GPU. Each block processes one batch of points at a time.
#pragma once

#include <cuda/atomic>

#include "cuda/launcher.cuh"

namespace nearglow {

inline constexpr unsigned batch_tiles = 64;
inline constexpr unsigned batch_rows = batch_tiles * tile_rows;

/// In shade mode one atomic adds both count and shade, packed as `shade_sum << 28 | count`. Launches are kept
/// small enough that neither field overflows, and carry() then adds the words to the full accumulators.
inline constexpr int packed_count_bits = 28;

constexpr Row most_rows_per_launch(AccumulateMode mode) {
  return mode == AccumulateMode::shade ? (Row{1} << packed_count_bits) - batch_rows : Row{1} << 30;
}

/// The image in device memory.
struct AccumulatorImage {
  unsigned long long* accumulators;  ///< An Accumulator for each pixel.
  unsigned long long* packed;        ///< For AccumulateMode::shade, a word for each pixel.
  unsigned width;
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
/// memory, indexed by (x % 32, y % 32), absorbs them: the first pixel to claim an entry keeps it until
/// flush(). A batch of sorted or clustered points hits, and costs one global atomic per pixel. Scattered
/// points miss, and cost one each.
template <AccumulateMode Kind>
class BlockSplats {
 public:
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
    const unsigned entry = y % side * side + x % side;
    const unsigned pixel = y << 16 | x;
    unsigned owner = cuda::atomic_ref<unsigned, cuda::thread_scope_block>(table_.owners[entry])
                         .load(cuda::memory_order_relaxed);
    if (owner != pixel) {
      if (owner == nobody) owner = atomicCAS(&table_.owners[entry], nobody, pixel);
      if (owner != pixel && owner != nobody) return add_to_image<Kind>(image_, x, y, sums);
    }
    for (unsigned word = 0; word < sums.size(); ++word) {
      atomicAdd(&table_.sums[word][entry], sums[word]);
    }
  }

  /// Ends a batch. Every thread must call it, and pass a __syncthreads() before any adds another point.
  __device__ void flush() {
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
  static constexpr unsigned side = 32;
  static constexpr unsigned entries = side * side;
  static constexpr unsigned nobody = UINT32_MAX;

  struct Table {
    unsigned owners[entries];
    unsigned sums[1 + channels_of<Kind>][entries];
  };

  __device__ static Table& shared_table() {
    __shared__ Table table;
    return table;
  }

  __device__ void clear(unsigned entry) {
    table_.owners[entry] = nobody;
    for (auto& sums : table_.sums) {
      sums[entry] = 0;
    }
  }

  AccumulatorImage image_;
  Table& table_;
};

/// Depth-tests 3D points into the image. Nearly all are occluded, and a non-atomic early-Z read spares them
/// the atomic. A stale read costs only a redundant atomic.
template <>
class BlockSplats<AccumulateMode::depth> {
 public:
  __device__ explicit BlockSplats(const AccumulatorImage& image) : image_(image) {}

  template <class ColorOf>
  __device__ void add(const ScreenPoint& spot, const ColorOf& color_of) {
    auto* nearest = image_.accumulators +
                    (static_cast<unsigned>(spot.y_px) * image_.width + static_cast<unsigned>(spot.x_px));
    // The high 32 bits alone reject nearly all points, and do not depend on the colour.
    const unsigned seen = __ldca(reinterpret_cast<const unsigned*>(nearest) + 1);
    if (depth_splat(spot.depth, 0) >> 32 >= seen) atomicMax(nearest, depth_splat(spot.depth, color_of()));
  }

  __device__ void flush() { __syncthreads(); }

 private:
  AccumulatorImage image_;
};

/// Owns the accumulator image, which persists across the LOD slices of a drawing.
class DeviceAccumulators {
 public:
  explicit DeviceAccumulators(Launcher& launcher) : launcher_(launcher) {}

  /// Clears the image, unless the drawing continues from an earlier LOD slice.
  AccumulatorImage begin(const Drawing& drawing, AccumulateMode mode);

  /// Adds the packed shade words to the accumulators. Call it after each launch that adds points.
  void carry();

  /// Starts writing the finished image to the drawing's canvas.
  void resolve(const Drawing& drawing);

 private:
  Launcher& launcher_;
  GrowingDeviceArray memory_;
  AccumulatorImage image_{};
  AccumulateMode mode_ = AccumulateMode::count;
  unsigned pixels_ = 0;
};

}  // namespace nearglow
