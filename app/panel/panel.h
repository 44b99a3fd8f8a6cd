#pragma once

#include <optional>

#include "app/panel/file_browser.h"
#include "app/panel/imgui_host.h"
#include "app/workbench.h"
#include "core/view.h"

namespace nearglow {

/// The controls beside the picture. They edit the workbench directly, and keep nothing of their own.
class Panel {
 public:
  explicit Panel(const Window& window) : host_(window) {}

  /// How much of the window's right side it takes, with its margins.
  static float width_px(float scale);

  void begin_frame(float scale, std::optional<glm::dvec2> pointer_px) {
    host_.begin_frame(scale, pointer_px);
  }

  /// Runs the controls and draws them to the bound framebuffer.
  void draw(Workbench& workbench);

  /// Opens the dialog for choosing a file.
  void browse(const Workbench& workbench);

  /// The dialog, while it is open, takes the whole window.
  bool covers(glm::dvec2 px) const { return browser_.is_open() || (area_ && area_->contains(px)); }

  /// Also while a control is being dragged, wherever the pointer has gone.
  bool has_pointer(glm::dvec2 px) const;
  bool has_keyboard() const;

  /// Whether it needs frames though no input comes, as for a key that is held down.
  bool is_busy() const;

 private:
  ImGuiHost host_;
  FileBrowser browser_;
  std::optional<Area> area_;
};

}  // namespace nearglow
