#pragma once

#include <atomic>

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
  /// For the workers: records how far they are, from 0 to 1. Throws Cancelled after cancel().
  void report(double fraction) {
    if (cancelled_) throw Cancelled();
    fraction_ = fraction;
  }

  double fraction() const { return fraction_; }
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace nearglow
