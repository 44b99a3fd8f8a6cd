#pragma once

#include <optional>

#include "app/ui/panel/file_browser.h"
#include "app/workspace/workspace.h"
#include "io/export/export.h"

namespace nearglow {

/// What takes the whole window until it is answered: choosing a file, and the question about unsaved
/// annotations.
class Dialogs {
 public:
  /// Within an ImGui frame. `focus` is what the last command asked for.
  void draw(Workspace& workspace, std::optional<Command> focus);

  /// These describe the last frame.
  bool is_open() const { return opening_.is_open() || saving_.is_open() || exporting_.is_open() || asks_; }

  /// The dialog comes back if its file cannot be opened.
  bool awaits_file() const { return opening_over_.has_value(); }

 private:
  void begin_opening(Workspace& workspace);
  void begin_saving(Workspace& workspace);
  void begin_exporting(Workspace& workspace);
  void ask_about_annotations(Workspace& workspace);

  FileBrowser opening_;
  FileBrowser saving_;
  FileBrowser exporting_;
  ExportOptions export_options_;
  std::optional<int> opening_over_;  ///< The cloud's number, while a file from the dialog loads.
  bool asks_ = false;
};

}  // namespace nearglow
