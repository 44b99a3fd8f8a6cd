#pragma once

#include "app/ui/panel/dialogs.h"
#include "app/ui/panel/sections.h"

namespace nearglow {

/// The controls beside the picture. They edit the workspace directly.
class Panel {
 public:
  /// Within an ImGui frame.
  void draw(Workspace& workspace);

  // These describe the last frame.

  /// The dialog or a menu, while it is open, takes the whole window.
  bool covers(glm::dvec2 px) const {
    return dialogs_.is_open() || has_menu_ || (area_ && area_->contains(px)) ||
           (timeline_ && timeline_->contains(px));
  }
  /// Also while a control is being dragged, wherever the pointer has gone.
  bool has_pointer(glm::dvec2 px) const { return covers(px) || is_dragged_; }
  bool has_keyboard() const { return dialogs_.is_open() || has_menu_ || is_typed_in_; }
  bool awaits_search() const { return forms_.awaits_search; }
  bool awaits_file() const { return dialogs_.awaits_file(); }

  /// Whether the next frame brings up a question, which must get the input that follows.
  bool is_about_to_ask(const Workspace& workspace) const {
    return workspace.ui.after_saving && !dialogs_.is_open() &&
           workspace.jobs.find(Job::Kind::save) == nullptr;
  }
  bool wants_text_cursor() const { return wants_text_cursor_; }

 private:
  void draw_sections(Workspace& workspace);

  Dialogs dialogs_;
  Forms forms_;
  std::optional<Area> area_;
  std::optional<Area> timeline_;
  std::string shown_name_;
  std::string shown_error_;
  std::size_t files_saved_ = 0;
  bool has_menu_ = false;
  bool is_dragged_ = false;
  bool is_typed_in_ = false;
  bool wants_text_cursor_ = false;
};

}  // namespace nearglow
