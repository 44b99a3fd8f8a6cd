#pragma once

#include <cuda_runtime_api.h>

namespace nearglow {

/// Throws an Error that names the failed call, its file and its line.
[[noreturn]] void throw_cuda_error(cudaError_t status, const char* call, const char* file, int line);

inline void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status != cudaSuccess) throw_cuda_error(status, call, file, line);
}

/// Set while the owners of a destroyed context's resources are destructed. See BorrowedContext::Scope.
inline thread_local bool context_is_gone = false;

/// Prints a warning to standard error if `status` is a failure.
void warn_if_failed(cudaError_t status, const char* call);

/// Clears CUDA's last error, so that a caller who recovers does not meet it again.
inline void forget_cuda_error() {
  static_cast<void>(cudaGetLastError());
}

}  // namespace nearglow

/// For destructors, which cannot throw, and must not free what went with its context.
#define NEARGLOW_RELEASE(call) \
  ::nearglow::warn_if_failed(::nearglow::context_is_gone ? cudaSuccess : (call), #call)

#define NEARGLOW_CHECK(call) ::nearglow::check_cuda((call), #call, __FILE__, __LINE__)
