#include "bench/device_read.cuh"

#include "bench/gpu.h"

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
  launcher.reduce(
      bytes / sizeof(uint4), launcher.tuning().chunk_rows, [&](Row first, Row words, Reduction reduction) {
        launcher.launch(read_words, (words + width - 1) / width, static_cast<const uint4*>(memory) + first,
                        static_cast<unsigned>(words), reduction);
      });
}

double gpu_bytes_in_use() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  NEARGLOW_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return static_cast<double>(total_bytes - free_bytes);
}

Timing time_gpu_read(const Positions& positions) {
  const Device device;
  Launcher launcher(device, {});
  return race({{"plain read",
                [&] {
                  read_on_device(launcher, positions.axes[0], positions.count * positions.point_bytes());
                }}},
              0.1)
      .front();
}

}  // namespace nearglow::bench
