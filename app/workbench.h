#pragma once

#include <deque>
#include <functional>
#include <string>

#include "app/engines.h"
#include "app/viewer.h"

namespace nearglow {

/// What the panel shows and acts on: the viewer, the engines that it could use, and news for the user.
class Workbench {
 public:
  Workbench(Engines& engines, Subject subject, double scene_seconds, const DrawOptions& options);

  Engines& engines;
  Viewer viewer;
  std::string refusal;  ///< Why the last change was not made, until it is dismissed.

  struct FrameTime {
    float work_seconds;      ///< From input until the frame was ready to show.
    float interval_seconds;  ///< Since the frame before, or 0 if the window slept in between.
    float search_seconds;
  };
  const std::deque<FrameTime>& frame_times() const { return frame_times_; }
  void record_frame(double work_seconds, double interval_seconds);

  /// If these cannot be done, the points stay as they are and `refusal` says why.
  void set_count(Row count);
  void set_backend(Backend backend);

 private:
  void attempt(const std::function<Subject()>& make_subject, bool keep_view);

  std::deque<FrameTime> frame_times_;
};

}  // namespace nearglow
