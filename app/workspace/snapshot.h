#pragma once

#include <atomic>
#include <future>

#include "app/workspace/cloud.h"
#include "core/progress.h"

namespace nearglow {

/// Gives a job its records, waiting for them if need be. Throws Cancelled.
using RecordsForJob = std::function<Records(Progress&)>;

/// The records of points that have no table. Only the window's thread may use an engine, so it copies them a
/// slice at a time between frames, while jobs wait. The points must not move meanwhile.
class Snapshot {
 public:
  /// Throws OutOfMemory.
  explicit Snapshot(const Cloud& cloud);

  RecordsForJob records() const;
  /// Whether any job still waits for it.
  bool is_wanted() const { return shared_.use_count() > 1; }

  /// Copies for about `seconds`, and at least one slice. True once the jobs have their records or its error.
  bool copy_more(const Cloud& cloud, double seconds);

 private:
  struct Shared {
    std::shared_future<Records> records;
    std::atomic<double> copied_share = 0;
  };

  void copy_slice(const Cloud& cloud, Row slice_rows);

  PointArray points_;
  std::vector<ExtraColumn> extras_;  ///< One for each slice so far.
  std::promise<Records> promise_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace nearglow
