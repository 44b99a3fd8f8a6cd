// Argument checks and exception-to-status translation, shared by all functions of the C interface.
#pragma once

#include <optional>

#include "api/include/nearglow.h"
#include "core/error.h"
#include "core/positions.h"
#include "cuda/context.h"

namespace nearglow {

/// Call inside a catch block. Stores the exception's text for nearglow_message(), and returns its status.
nearglow_status status_of_exception() noexcept;

template <class Call>
nearglow_status guarded(const Call& call) noexcept {
  try {
    call();
    return NEARGLOW_OK;
  } catch (...) {
    return status_of_exception();
  }
}

/// A failed check reaches the caller as NEARGLOW_BAD_ARGUMENT, with `wanted` as its message.
inline void require(bool holds, const char* wanted) {
  if (!holds) throw UsageError(wanted);
}

/// A validated nearglow_points.
struct BorrowedPoints {
  explicit BorrowedPoints(const nearglow_points* points);

  Positions positions;
  std::optional<GpuContext> gpu;  ///< Empty for host memory or zero points.
  void* stream = nullptr;
};

}  // namespace nearglow
