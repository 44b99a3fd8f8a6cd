// What every function of the C interface does with arguments and failures.
#pragma once

#include <optional>

#include "api/include/nearglow.h"
#include "core/error.h"
#include "core/positions.h"

namespace nearglow {

/// Keeps the message of the exception that is being handled, and returns its status.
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

/// Throws a UsageError that says what is wanted.
inline void require(bool holds, const char* wanted) {
  if (!holds) throw UsageError(wanted);
}

/// A caller's points, checked.
struct CallersPoints {
  explicit CallersPoints(const nearglow_points* points);

  Positions positions;
  std::optional<int> gpu;  ///< Empty in host memory, and for no points.
  void* stream = nullptr;
};

}  // namespace nearglow
