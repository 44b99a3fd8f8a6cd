#pragma once

#include <cuda_runtime_api.h>

namespace nearglow {

/// Throws an Error that names the failed call, its file and its line.
[[noreturn]] void throw_cuda_error(cudaError_t status, const char* call, const char* file, int line);

inline void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status != cudaSuccess) throw_cuda_error(status, call, file, line);
}

/// For destructors, which cannot throw: prints a warning to standard error if `status` is a failure.
void warn_if_failed(cudaError_t status, const char* call);

/// Clears CUDA's last error, so that a caller who recovers does not meet it again.
inline void forget_cuda_error() {
  static_cast<void>(cudaGetLastError());
}

}  // namespace nearglow

#define NEARGLOW_CHECK(call) ::nearglow::check_cuda((call), #call, __FILE__, __LINE__)
