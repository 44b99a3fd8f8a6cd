#include "bench/device_read.cuh"

namespace nearglow::bench {
namespace {

constexpr unsigned width = 4;

__global__ void read_words(const uint4* words, unsigned count, Reduction reduction) {
  Key mixed = 0;
  for (unsigned first = blockIdx.x * blockDim.x * width + threadIdx.x; first < count;
       first += grid_threads() * width) {
#pragma unroll
    for (unsigned i = 0; i < width; ++i) {
      const uint4 word = __ldg(words + min(first + i * blockDim.x, count - 1));
      mixed ^= word.x ^ word.y ^ word.z ^ word.w;
    }
  }
  // The result depends on every word, so that no load can be left out.
  argmin::ThreadMin best;
  best.offer(mixed >> 1, 0);
  reduction.finish(best);
}

}  // namespace

void read_on_device(Launcher& launcher, const void* memory, std::size_t bytes) {
  launcher.reduce(bytes / sizeof(uint4), [&](Row first, Row words, Reduction reduction) {
    launcher.launch(read_words, (words + width - 1) / width, static_cast<const uint4*>(memory) + first,
                    static_cast<unsigned>(words), reduction);
  });
}

}  // namespace nearglow::bench
