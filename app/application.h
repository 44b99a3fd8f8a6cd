#pragma once

#include <optional>
#include <span>

#include "app/events.h"
#include "app/overlay/overlay.h"
#include "app/panel/imgui_host.h"
#include "app/panel/panel.h"
#include "app/window.h"
#include "app/workbench.h"
#include "core/stopwatch.h"

namespace nearglow {

/// The viewer in its window, with the panel.
class Application {
 public:
  Application(Window& window, Workbench& workbench, bool print_events);

  /// Until the window is closed. It sleeps whenever nothing moves or fades.
  void run();

  /// Makes one frame from these inputs, with the pointer at `pointer_px`, ready for Window::present.
  void frame(std::span<const Input> inputs, std::optional<glm::dvec2> pointer_px);

 private:
  void apply(const Input& input);
  void press_legend(const Pressed& pressed);
  void obey(Command command);
  void copy_record();
  void copy_command(bool as_picture);
  void save_screenshot();
  /// Whether something is under way that will need frames.
  bool has_work() const;
  void show_title();

  Window& window_;
  Workbench& workbench_;
  ImGuiHost imgui_;
  Overlay overlay_;
  Panel panel_;
  std::optional<EventStream> events_;
  Stopwatch clock_;
  std::string title_;
  std::vector<Command> from_panel_;  ///< For the next frame.
  bool owes_screenshot_ = false;
  bool quitting_ = false;
};

}  // namespace nearglow
