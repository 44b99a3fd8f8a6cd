#pragma once

#include <optional>

#include "app/ui/panel/file_browser.h"
#include "app/ui/panel/sections.h"
#include "core/view.h"

namespace nearglow {

/// The controls beside the picture. They edit the workbench directly.
class Panel {
 public:
  /// How much of the window's right side it takes, with its margins.
  static float width_px(float scale);

  /// Runs the controls, within an ImGui frame. Returns what their buttons ask of the window.
  std::vector<Command> draw(Workspace& workspace);

  /// Opens the dialog for choosing a file.
  void browse(const Workspace& workspace);

  /// Gives the keyboard to the text box of Command::find, filter or export_rows.
  void focus(Command command);

  /// Withdraws a question that the panel has asked, and says whether there was one.
  bool withdraw_question() { return std::exchange(forms_.asks_to_replace, false); }

  /// The dialog or a menu, while it is open, takes the whole window.
  bool covers(glm::dvec2 px) const {
    return browser_.is_open() || has_menu_ || (area_ && area_->contains(px));
  }

  /// Also while a control is being dragged, wherever the pointer has gone.
  bool has_pointer(glm::dvec2 px) const;
  bool has_keyboard() const;

 private:
  void draw_sections(Workspace& workspace);

  FileBrowser browser_;
  Forms forms_;
  std::optional<Area> area_;
  std::string shown_error_;
  bool has_menu_ = false;
  int frames_to_focus_ = 0;  ///< ImGui takes a few to hand the keyboard over.
};

}  // namespace nearglow
