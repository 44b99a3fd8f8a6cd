#pragma once

#include <atomic>
#include <cstdint>

#include "core/error.h"

namespace nearglow {

/// Thrown by work that was asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// Lets one thread watch and stop work that others do.
class Progress {
 public:
  Progress() = default;
  /// It also counts as cancelled once `*stop` is not 0, unless that is null.
  explicit Progress(const volatile std::int32_t* stop) : stop_(stop) {}

  /// For the workers: records how far they are, from 0 to 1. Throws Cancelled after cancel().
  void report(double fraction) {
    check();
    fraction_ = fraction;
  }

  void check() const {
    if (cancelled_ || (stop_ != nullptr && *stop_ != 0)) throw Cancelled();
  }

  double fraction() const { return fraction_; }
  void cancel() { cancelled_ = true; }

 private:
  const volatile std::int32_t* stop_ = nullptr;
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace nearglow
