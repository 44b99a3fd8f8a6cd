#pragma once

#include <deque>

#include "app/render/renderer.h"
#include "app/ui/display.h"
#include "app/ui/panel/panel.h"

namespace nearglow {

/// The loop that shows a workspace on a display, with the panel.
class App {
 public:
  App(Display& display, Workspace& workspace, bool allow_interop = true);

  /// One turn of the loop. With nothing to draw it sleeps until input comes or the time is up, and with no
  /// time to sleep it draws anyway. False once the user has quit.
  bool step(double longest_sleep_seconds);

  /// Whether there is more to draw even if no input comes.
  bool needs_frame() {
    const Workspace& shown = workspace_.shown();
    return frames_owed_ > 0 || has_work() ||
           (&shown == &workspace_ ? shown.is_animating() : shown.highlights.is_fading());
  }

  /// For a change to the workspace that no input has made.
  void ask_for_frames();

  /// How long step() may go uncalled if no input comes. It may be infinite.
  double seconds_to_next_step();

  /// Makes one frame, ready for Display::present.
  void frame();

  /// What a screenshot shows.
  Image still_image() { return renderer_.still_image(workspace_.shown(), clock_.seconds()); }

  const std::vector<Control>& controls() { return renderer_.imgui().controls(); }

 private:
  /// The job whose end decides where this key and later ones go: a search, or the loading of a file. Or null.
  const Job* job_holding(const Input& input) const;
  void take_inputs();
  /// Gives an input to the panel, the legend or the workspace.
  void dispatch(const Input& input);
  void press_legend(const Pressed& pressed);
  /// Highlights the category whose line is under the pointer.
  void hover_legend();
  bool is_over_points(glm::dvec2 px);
  void save_screenshot(double now_seconds);
  double seconds_to_next_frame() const;
  void update_display();
  /// Whether something is under way that will need frames.
  bool has_work();

  Display& display_;
  Workspace& workspace_;
  Renderer renderer_;
  Panel panel_;
  std::deque<Input> inputs_;  ///< Input that is waiting, sometimes for several frames.
  Stopwatch clock_;
  double last_start_seconds_ = -1;
  int frames_owed_;
  std::string title_;
  std::size_t files_offered_ = 0;
  std::optional<std::uint8_t> hovered_code_;
};

}  // namespace nearglow
