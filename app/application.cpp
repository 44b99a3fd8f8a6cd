#include "app/application.h"

#include <filesystem>
#include <thread>
#include <utility>

namespace nearglow {
namespace {

/// The panel takes a few frames to settle after input, as when a click opens a section.
constexpr int frames_after_input = 4;

constexpr double for_ever = std::numeric_limits<double>::infinity();

}  // namespace

Application::Application(Window& window, Workbench& workbench, bool print_events)
    : window_(window), workbench_(workbench), panel_(window) {
  if (print_events) events_.emplace();
}

void Application::run() {
  // Where presenting does not wait for the display, this does. It is a little short, so that it never makes a
  // frame late where presenting does wait.
  const double shortest_frame_seconds = 0.95 * window_.refresh_seconds();
  int frames_owed = frames_after_input;
  double last_start = 0;
  while (!quitting_ && !window_.should_close()) {
    const bool busy = frames_owed > 0 || workbench_.viewer.is_animating() || panel_.is_busy() ||
                      workbench_.loading() != nullptr;
    const bool sleeps = !busy || window_.is_minimised();
    std::this_thread::sleep_for(
        std::chrono::duration<double>(last_start + shortest_frame_seconds - clock_.seconds()));
    const std::vector<Input> inputs = window_.wait_for_input(sleeps ? for_ever : 0);
    frames_owed = sleeps || !inputs.empty() ? frames_after_input : std::max(frames_owed - 1, 0);
    if (window_.is_minimised()) {
      if (events_) events_->after_hiding();
      continue;
    }

    const double start = clock_.seconds();
    const std::optional<glm::dvec2> pointer_px = window_.cursor_px();
    frame(inputs, pointer_px);
    workbench_.record_frame(clock_.seconds() - start, sleeps ? 0 : start - last_start);
    last_start = start;
    window_.present();
    if (events_ && workbench_.has_points()) events_->after_frame(workbench_.viewer);
  }
}

void Application::frame(std::span<const Input> inputs, std::optional<glm::dvec2> pointer_px) {
  workbench_.collect_loading();
  show_title();
  ViewerState& state = workbench_.viewer.state;
  const float scale = window_.display_scale();
  state.resize({window_.size_px(), scale, state.show_panel ? Panel::width_px(scale) : 0});
  for (const Input& input : inputs) {
    apply(input);
  }

  panel_.begin_frame(scale, pointer_px);
  state.cursor_px = pointer_px && !panel_.has_pointer(*pointer_px) ? pointer_px : std::nullopt;
  workbench_.viewer.frame(clock_.seconds(), 0);
  panel_.draw(workbench_);
  // Waiting here makes the frame's time a true one, and keeps the driver from queueing frames behind the
  // cursor.
  glFinish();
}

/// Passes on whatever was not meant for the panel.
void Application::apply(const Input& input) {
  if (const auto* pressed = std::get_if<Pressed>(&input); pressed != nullptr && panel_.covers(pressed->px))
    return;
  if (const auto* scrolled = std::get_if<Scrolled>(&input);
      scrolled != nullptr && panel_.covers(scrolled->px))
    return;
  if (const auto* dropped = std::get_if<Dropped>(&input)) return workbench_.open(dropped->path);
  if (const auto* command = std::get_if<Command>(&input)) {
    if (panel_.has_keyboard()) return;
    if (*command == Command::open) panel_.browse(workbench_);
    quitting_ = quitting_ || *command == Command::quit;
  }
  workbench_.viewer.apply(input);
}

void Application::show_title() {
  const std::string name = std::filesystem::path(workbench_.viewer.subject().name()).filename().string();
  const std::string title = workbench_.has_points() ? name + " - nearglow" : "nearglow";
  if (title != std::exchange(title_, title)) window_.set_title(title);
}

}  // namespace nearglow
