#pragma once

#include <cstddef>
#include <functional>

#include "core/progress.h"

namespace nearglow {

/// A sub-range of a job's progress, so that each part of the job can report from 0 to 1.
class ProgressRange {
 public:
  explicit ProgressRange(Progress& progress) : progress_(&progress) {}

  /// Throws Cancelled if the job was cancelled.
  void report(double fraction) const { progress_->report(start_ + fraction * length_); }

  /// Checks for cancellation without advancing the progress.
  void check() const { progress_->check(); }

  ProgressRange part(double from, double to) const {
    ProgressRange progress = *this;
    progress.start_ = start_ + from * length_;
    progress.length_ = (to - from) * length_;
    return progress;
  }

 private:
  Progress* progress_;
  double start_ = 0;
  double length_ = 1;
};

/// Cuts [0, count) into ranges of `batch_size` and calls `work(begin, end)` on them from many threads,
/// reporting after each. The first exception stops the rest and reaches the caller.
void in_parallel(std::size_t count, std::size_t batch_size, const ProgressRange& progress,
                 const std::function<void(std::size_t, std::size_t)>& work);

/// Does `work` on this thread. Its parallel loops get only the threads that no other loop wants.
void in_background(const std::function<void()>& work);

}  // namespace nearglow
