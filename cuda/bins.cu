#include "cuda/bins.cuh"

#include "cuda/warp.cuh"

namespace nearglow {
namespace {

constexpr unsigned sampled_runs = 256;
constexpr unsigned sampled_run_rows = 4096;

/// Each block tries one run of consecutive rows on the cache.
template <class Points>
__global__ void count_misses(Points points, Projection projection, unsigned runs, unsigned* misses) {
  for (unsigned run = blockIdx.x; run < runs; run += gridDim.x) {
    BlockSplats<AccumulateMode::count> cache({});
    __syncthreads();
    const Row first = points.count / runs * run;
    unsigned own = 0;
    for (Row row = first + threadIdx.x; row < min(first + sampled_run_rows, points.count);
         row += blockDim.x) {
      const ScreenPoint spot = projection(points[row]);
      if (projection.in_view(spot) &&
          !cache.claim(static_cast<unsigned>(spot.x_px), static_cast<unsigned>(spot.y_px)))
        ++own;
    }
    if (own = warp::sum(own); lane() == 0) atomicAdd(misses, own);
    __syncthreads();
  }
}

/// The sums of up to 8,192 pixels of one bin, in shared memory. That is a whole bin at 1920x1080.
///
/// With colours, two sums share each word, which halves both the memory and the atomics. The rare addition
/// that carries out of its half sees that in the old value, and credits the image with the difference.
template <AccumulateMode Kind>
class BinSums {
 public:
  static constexpr unsigned most_pixels = 8192;
  static constexpr unsigned sums = 1 + channels_of<Kind>;
  static constexpr unsigned words = divide_up(sums, 2);
  static constexpr unsigned bytes = words * most_pixels * sizeof(unsigned);

  __device__ BinSums(unsigned* memory, unsigned long long* accumulators, BinnedPixel first)
      : memory_(memory), accumulators_(accumulators), first_(first) {
    for (unsigned i = threadIdx.x; i < words * most_pixels; i += blockDim.x) {
      memory_[i] = 0;
    }
  }

  /// Skips other blocks' pixels and empty slots. `pixels` is how many this block has.
  __device__ void add(unsigned record, unsigned blue, unsigned pixels) {
    const unsigned pixel = (record & 0xFFFF) - first_.index;
    if (pixel >= pixels) return;
    if constexpr (Kind == AccumulateMode::count) {
      atomicAdd(memory_ + pixel, 1);
    } else {
      add_pair(pixel, 0, (record & 0xFF0000) | 1);
      if constexpr (Kind == AccumulateMode::color) add_pair(pixel, 1, blue << 16 | record >> 24);
    }
  }

  /// Neighbouring threads take the sums of one pixel, which share a sector of the image.
  __device__ void flush(unsigned pixels) const {
    for (unsigned i = threadIdx.x; i < pixels * sums; i += blockDim.x) {
      const unsigned word = memory_[i % sums / 2 * most_pixels + i / sums];
      const unsigned sum = sums == 1 ? word : word >> i % 2 * 16 & 0xFFFF;
      if (sum != 0) atomicAdd(sums_of(i / sums) + i % sums, sum);
    }
  }

 private:
  __device__ unsigned long long* sums_of(unsigned pixel) const {
    return accumulators_ + BinnedPixel{first_.bin, first_.index + pixel}.pixel() * sums;
  }

  __device__ void add_pair(unsigned pixel, unsigned word, unsigned pair) {
    const unsigned before = atomicAdd(memory_ + word * most_pixels + pixel, pair);
    const unsigned after = before + pair;
    const bool low_carries = after << 16 < before << 16;
    const bool high_carries = after < before;
    if (!low_carries && !high_carries) return;
    unsigned long long* low = sums_of(pixel) + 2 * word;
    if (low_carries) atomicAdd(low, 1 << 16);
    atomicAdd(low + 1, (high_carries ? 1ULL << 16 : 0) - (low_carries ? 1 : 0));
  }

  unsigned* memory_;
  unsigned long long* accumulators_;
  BinnedPixel first_;
};

constexpr unsigned summing_threads = 1024;

/// A bin that is too large for one block has several, which all read its buckets.
template <AccumulateMode Kind>
__global__ void __launch_bounds__(summing_threads)
    sum_buckets(AccumulatorImage image, unsigned bin_pixels, unsigned batches) {
  using Record = typename Bucket<Kind>::Record;
  constexpr unsigned per_vector = sizeof(uint4) / sizeof(Record);
  constexpr unsigned bucket_vectors = Bucket<Kind>::slots / per_vector;
  constexpr unsigned loads_in_flight = 2;
  extern __shared__ unsigned memory[];

  const unsigned parts = gridDim.x / bin_count;
  const BinnedPixel first{blockIdx.x / parts, blockIdx.x % parts * BinSums<Kind>::most_pixels};
  const unsigned pixels = min(bin_pixels - first.index, unsigned{BinSums<Kind>::most_pixels});
  BinSums<Kind> sums(memory, image.accumulators, first);
  __syncthreads();

  auto* buckets = reinterpret_cast<Bucket<Kind>*>(image.buckets) + first.bin * image.buckets_per_bin;
  const unsigned vector = threadIdx.x % bucket_vectors;
  constexpr unsigned stride = summing_threads / bucket_vectors;
  for (unsigned start = threadIdx.x / bucket_vectors; start < batches; start += loads_in_flight * stride) {
    uint4 loaded[loads_in_flight];
    unsigned blues[loads_in_flight] = {};
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      Bucket<Kind>* bucket = buckets + min(start + i * stride, batches - 1);
      loaded[i] = __ldcs(bucket->memory + vector);
      if constexpr (Kind == AccumulateMode::color)
        blues[i] = __ldcs(reinterpret_cast<unsigned*>(bucket->blues()) + vector);
    }
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      if (start + i * stride >= batches) break;
      const auto records = std::bit_cast<std::array<Record, per_vector>>(loaded[i]);
#pragma unroll
      for (unsigned slot = 0; slot < per_vector; ++slot) {
        sums.add(records[slot], channel_of(blues[i], slot % 4), pixels);
      }
    }
  }
  __syncthreads();
  sums.flush(pixels);
}

}  // namespace

bool are_scattered(Launcher& launcher, const Positions& positions, const Projection& projection) {
  const auto runs =
      static_cast<unsigned>(std::clamp<Row>(positions.count / sampled_run_rows, 1, sampled_runs));
  auto* misses_on_device = static_cast<unsigned*>(launcher.scratch(sizeof(unsigned)));
  launcher.device().clear(misses_on_device, sizeof(unsigned));
  with_type(positions, [&]<class Points>(const Points& points) {
    if constexpr (Points::axis_count == 2)
      launcher.launch_blocks(count_misses<Points>, runs, points, projection, runs, misses_on_device);
  });
  unsigned misses = 0;
  launcher.device().copy(&misses, misses_on_device, sizeof misses);
  return misses > runs * sampled_run_rows / 8;
}

void sum_bins(Launcher& launcher, const AccumulatorImage& image, AccumulateMode mode, unsigned pixels,
              unsigned batches) {
  with_mode(mode, [&](auto kind) {
    if constexpr (constexpr AccumulateMode chosen = decltype(kind)::value; chosen != AccumulateMode::depth) {
      const auto bin_pixels = static_cast<unsigned>(divide_up(pixels, bin_count));
      const auto parts = static_cast<unsigned>(divide_up(bin_pixels, BinSums<chosen>::most_pixels));
      launcher.launch_grid(sum_buckets<chosen>, {bin_count * parts, summing_threads, BinSums<chosen>::bytes},
                           image, bin_pixels, batches);
    }
  });
}

}  // namespace nearglow
