#include "cuda/check.h"

#include <fmt/core.h>

#include <string_view>

#include "core/error.h"

namespace nearglow {

void throw_cuda_error(cudaError_t status, const char* call, const char* file, int line) {
  forget_cuda_error();
  const std::string_view expression = call;
  const std::string_view path = file;
  const std::string message =
      fmt::format("{} failed: {} ({}:{})", expression.substr(0, expression.find('(')),
                  cudaGetErrorString(status), path.substr(path.find_last_of("/\\") + 1), line);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw Error(message);
}

void warn_if_failed(cudaError_t status, const char* call) {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  forget_cuda_error();
  std::fprintf(stderr, "nearglow: %s failed: %s\n", call, cudaGetErrorString(status));
}

}  // namespace nearglow
