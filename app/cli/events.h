#pragma once

#include "app/render/imgui/imgui_host.h"
#include "app/workspace/workspace.h"

namespace nearglow {

/// Writes the lines of --events, so that a script can follow the window.
class EventStream {
 public:
  /// Reports what the frame that is now on screen changed.
  void report(Workspace& workspace, const std::vector<Control>& controls);

 private:
  void report_preview(Workspace& workspace);
  void report_hover(const std::optional<Hover>& hover, int dimensions);
  void report_frame(const Workspace& workspace);
  void report_pins(Workspace& workspace) const;
  void report_rows(const Workspace& workspace) const;
  void report_controls(const std::vector<Control>& controls);

  bool ready_ = false;
  std::weak_ptr<const void> file_;  ///< Its table, or its trajectory.
  std::optional<std::size_t> frame_;
  RowState rows_;
  std::size_t files_saved_ = 0;
  std::optional<Row> hovered_;
  int previewed_cloud_ = 0;
  std::optional<Row> preview_hovered_;
  std::vector<Control> controls_;
};

}  // namespace nearglow
