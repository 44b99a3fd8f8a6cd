#pragma once

#include <optional>

#include "app/workspace/workspace.h"

namespace nearglow {

/// Writes the lines of --events, so that a script can follow the window.
class EventStream {
 public:
  /// Reports what the frame that is now on screen changed.
  void after_frame(Workspace& workspace);

  /// Reports that the window has gone from view, so nothing is hovered.
  void after_hiding();

 private:
  void report_hover(const Viewer& viewer);
  void report_pins(Workspace& workspace);
  void report_answers(const Workspace& workspace) const;

  bool ready_ = false;
  std::weak_ptr<const Table> table_;
  RowState inquiry_;
  std::size_t files_saved_ = 0;
  std::optional<Row> hovered_;
};

}  // namespace nearglow
