#pragma once

#include <optional>
#include <span>

#include "app/cli/events.h"
#include "app/render/imgui/imgui_host.h"
#include "app/render/overlay/overlay.h"
#include "app/ui/panel/panel.h"
#include "app/ui/window.h"
#include "app/workspace/workspace.h"
#include "core/stopwatch.h"

namespace nearglow {

/// The viewer in its window, with the panel.
class App {
 public:
  App(Window& window, Workspace& workspace, bool print_events);

  /// Until the window is closed. It sleeps whenever nothing moves or fades.
  void run();

  /// One turn of that. With nothing to draw it sleeps until input comes or the time is up, and with no time
  /// to sleep it draws anyway. False once the window has been closed.
  bool step(double longest_sleep_seconds);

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
  bool may_open() const { return workspace_.viewer.cloud().loan() == nullptr; }

  /// Where presenting does not wait for the display, frames wait this long. It is a little short, so that it
  /// never makes a frame late where presenting does wait.
  double shortest_frame_seconds() const { return 0.95 * refresh_seconds_; }

  Window& window_;
  Workspace& workspace_;
  ImGuiHost imgui_;
  Overlay overlay_;
  Panel panel_;
  std::optional<EventStream> events_;
  Stopwatch clock_;
  double refresh_seconds_ = window_.refresh_seconds();
  double last_start_seconds_ = -1;
  int frames_owed_;
  std::string title_;
  std::vector<Command> from_panel_;  ///< For the next frame.
  bool owes_screenshot_ = false;
  bool quitting_ = false;
};

}  // namespace nearglow
