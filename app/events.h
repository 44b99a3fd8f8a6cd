#pragma once

#include <optional>

#include "app/viewer.h"

namespace nearglow {

/// Writes the lines of --events, so that a script can follow the window.
class EventStream {
 public:
  /// Reports what the frame that is now on screen changed.
  void after_frame(const Viewer& viewer);

  /// Reports that the window has gone from view, so nothing is hovered.
  void after_hiding();

 private:
  bool ready_ = false;
  std::weak_ptr<const Dataset> dataset_;
  std::optional<Row> hovered_;
};

}  // namespace nearglow
