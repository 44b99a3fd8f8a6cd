#include "cuda/passes.cuh"

namespace nearglow {
namespace {

/// Keeps each launch well under the display driver's watchdog timeout.
constexpr Row launch_segments = 4096;

/// Runs twice: first to count each segment's primes, then with the prefix sums in `first_rows` to write their
/// positions. Sieving twice is cheaper than keeping the bits.
__global__ void sieve_segments(Sieve sieve, Row first, Row last, std::uint32_t* counts, const Row* first_rows,
                               glm::vec2* points, RowRange rows) {
  __shared__ std::uint32_t words[Sieve::segment_words];
  __shared__ unsigned found[256];
  const unsigned my_first = Sieve::segment_words * threadIdx.x / blockDim.x;
  const unsigned my_last = Sieve::segment_words * (threadIdx.x + 1) / blockDim.x;

  for (Row segment = first + blockIdx.x; segment < last; segment += gridDim.x) {
    for (unsigned word = my_first; word < my_last; ++word) {
      words[word] = 0;
    }
    __syncthreads();
    sieve.cross_off(segment, threadIdx.x, blockDim.x,
                    [&](unsigned bit) { atomicOr(&words[bit / 32], 1U << bit % 32); });
    __syncthreads();

    unsigned mine = 0;
    for (unsigned word = my_first; word < my_last; ++word) {
      mine += Sieve::primes_in(words[word]);
    }
    if (first_rows == nullptr) {
      atomicAdd(&counts[segment], mine);
      continue;
    }
    found[threadIdx.x] = mine;
    __syncthreads();
    Row row = first_rows[segment];
    for (unsigned thread = 0; thread < threadIdx.x; ++thread) {
      row += found[thread];
    }
    for (unsigned word = my_first; word < my_last; ++word) {
      Sieve::for_each_prime(segment, word, words[word], [&](std::uint64_t prime) {
        if (row >= rows.first && row < rows.end()) points[row - rows.first] = Primes::position_of(prime);
        ++row;
      });
    }
  }
}

}  // namespace

void sieve_on_device(Launcher& launcher, PrimeIndex& index, glm::vec2* points, RowRange rows) {
  const Device& device = launcher.device();
  Sieve sieve = index.sieve();
  Uploads uploads(device, "the sieve");
  sieve.sieving_primes = uploads.add(sieve.sieving_primes);
  std::vector<std::uint32_t> counts(sieve.segments);
  std::uint32_t* device_counts = uploads.add<std::uint32_t>(counts).data();
  const auto pass = [&](const Row* first_rows) {
    for (Row first = 0; first < sieve.segments; first += launch_segments) {
      const Row last = std::min(first + launch_segments, sieve.segments);
      launcher.launch_blocks(sieve_segments, last - first, sieve, first, last, device_counts, first_rows,
                             points, rows);
    }
    device.finish();
  };
  pass(nullptr);
  device.copy(counts.data(), device_counts, counts.size() * sizeof(std::uint32_t));
  pass(uploads.add(index.prefix_sum_rows(counts)).data());
}

}  // namespace nearglow
