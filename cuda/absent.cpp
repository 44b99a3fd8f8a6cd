// Stubs that replace this folder in a build without CUDA.

#include <string>

#include "core/error.h"
#include "cuda/cuda_engine.h"
#include "why_no_cuda.h"  // Written by cmake/cuda.cmake.

namespace nearglow {

namespace {

[[noreturn]] void refuse() {
  throw Error(std::string("this build has no CUDA engine, because ") + why_no_cuda);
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
