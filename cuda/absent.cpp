// Stands for the whole folder in a build without the CUDA Toolkit.

#include "core/error.h"
#include "cuda/cuda_engine.h"

namespace nearglow {

namespace {

[[noreturn]] void refuse() {
  throw Error("this build has no CUDA engine: install the CUDA Toolkit 12 or later and build again");
}

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& /*tuning*/) {
  refuse();
}

int gpu_holding(const void* /*pointer*/) {
  refuse();
}

CurrentGpu::CurrentGpu(std::optional<int> /*ordinal*/) {}

CurrentGpu::~CurrentGpu() = default;

}  // namespace nearglow
