// Accumulation of 2D points that are in no spatial order, with no global atomic for each.
//
// The pixels are dealt out to 256 bins, each small enough to fit in shared memory. A first pass appends each
// point to a bucket for its bin, and streams the block's buckets to device memory after every batch. In a
// second pass one block reads all the buckets of a bin, and sums them in shared memory.
#pragma once

#include "cuda/splats.cuh"

namespace nearglow {

inline constexpr unsigned bin_count = 256;

/// A pixel's bin, and its index within the bin. Each run of 256 pixels gives one to every bin, in a scrambled
/// order. So clusters and lines fill the bins evenly, and buckets can have a fixed size.
struct BinnedPixel {
  static constexpr unsigned no_index = 0xFFFF;

  unsigned bin;
  unsigned index;

  __device__ static BinnedPixel of(unsigned pixel) {
    return {(pixel ^ scramble(pixel / bin_count)) % bin_count, pixel / bin_count};
  }
  __device__ unsigned pixel() const { return index * bin_count + (bin ^ scramble(index)) % bin_count; }

 private:
  __device__ static unsigned scramble(unsigned index) { return index * 0x9E3779B9U >> 24; }
};

/// One batch's points for one bin, in any order. A record is a pixel's index, with the low half of a colour
/// above it if that is summed. An empty slot has all its bits set.
template <AccumulateMode Kind>
struct alignas(16) Bucket {
  using Record = std::conditional_t<Kind == AccumulateMode::count, std::uint16_t, std::uint32_t>;
  static constexpr unsigned slots = 128 / sizeof(Record);
  static constexpr unsigned blue_bytes = Kind == AccumulateMode::color ? slots : 0;
  static constexpr unsigned vectors = (slots * sizeof(Record) + blue_bytes) / sizeof(uint4);

  uint4 memory[vectors];

  __device__ Record* records() { return reinterpret_cast<Record*>(memory); }
  __device__ std::uint8_t* blues() { return reinterpret_cast<std::uint8_t*>(records() + slots); }
};

/// The first pass, with the interface of BlockSplats. A point whose bucket is full, as happens to a pixel
/// that has a large share of all points, goes to a small BlockSplats instead.
template <AccumulateMode Kind>
class BlockBins {
 public:
  static constexpr AccumulateMode mode = Kind;
  /// Three quarters full on average, so that under 1% of evenly spread points overflow.
  static constexpr unsigned batch_tiles = bin_count * Bucket<Kind>::slots * 3 / 4 / tile_rows;

  __device__ explicit BlockBins(const AccumulatorImage& image)
      : image_(image), overflow_(image), table_(shared_table()) {
    for (unsigned vector = threadIdx.x; vector < bin_count * vectors; vector += blockDim.x) {
      take(vector);
    }
    clear_sizes();
  }

  template <class ColorOf>
  __device__ void add(const ScreenPoint& spot, const ColorOf& color_of) {
    const PackedColor color = Kind == AccumulateMode::count ? 0 : color_of();
    const auto [bin, index] =
        BinnedPixel::of(static_cast<unsigned>(spot.y_px) * image_.width + static_cast<unsigned>(spot.x_px));
    const unsigned arrival = atomicAdd(&table_.sizes[bin], 1);
    if (arrival >= slots) return overflow_.add(spot, [&] { return color; });
    // Buckets fill at about the same pace, so without this swizzle a warp's stores would share a few banks.
    const unsigned slot = (arrival ^ bin) % slots;
    table_.buckets[bin].records()[slot] = static_cast<typename Bucket<Kind>::Record>(index | color << 16);
    if constexpr (Kind == AccumulateMode::color)
      table_.buckets[bin].blues()[slot] = static_cast<std::uint8_t>(channel_of(color, 2));
  }

  __device__ void add(unsigned x, unsigned y, const Sums<Kind>& sums) { overflow_.add(x, y, sums); }

  /// `batch` counts from 0 within the launch.
  __device__ void flush(unsigned batch) {
    overflow_.flush(batch);
    auto* buckets = reinterpret_cast<Bucket<Kind>*>(image_.buckets) + batch;
    for (unsigned vector = threadIdx.x; vector < bin_count * vectors; vector += blockDim.x) {
      __stcs(buckets[vector / vectors * image_.buckets_per_bin].memory + vector % vectors, take(vector));
    }
    clear_sizes();
  }

 private:
  static constexpr unsigned slots = Bucket<Kind>::slots;
  static constexpr unsigned vectors = Bucket<Kind>::vectors;

  struct Table {
    Bucket<Kind> buckets[bin_count];
    unsigned sizes[bin_count];
  };

  __device__ static Table& shared_table() {
    __shared__ Table table;
    return table;
  }

  /// Reads 16 bytes of the buckets, and leaves them empty.
  __device__ uint4 take(unsigned vector) {
    return std::exchange(reinterpret_cast<uint4*>(table_.buckets)[vector], uint4{~0U, ~0U, ~0U, ~0U});
  }

  __device__ void clear_sizes() {
    for (unsigned bin = threadIdx.x; bin < bin_count; bin += blockDim.x) {
      table_.sizes[bin] = 0;
    }
  }

  AccumulatorImage image_;
  BlockSplats<Kind, 16> overflow_;
  Table& table_;
};

/// Whether enough 2D points would miss the cache of BlockSplats for bins to be faster, going by a sample.
bool are_scattered(Launcher& launcher, const Positions& positions, const Projection& projection);

/// Starts the second pass, which adds the first `batches` buckets of every bin to the image's accumulators.
void sum_bins(Launcher& launcher, const AccumulatorImage& image, AccumulateMode mode, unsigned pixels,
              unsigned batches);

}  // namespace nearglow
