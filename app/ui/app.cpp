#include "app/ui/app.h"

#include <filesystem>
#include <thread>
#include <utility>

#include "app/render/gl/offscreen.h"
#include "app/workspace/json.h"
#include "app/workspace/to_argv.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// The panel takes a few frames to settle after input, as when a click opens a section.
constexpr int frames_after_input = 4;

constexpr double for_ever = std::numeric_limits<double>::infinity();

}  // namespace

App::App(Window& window, Workspace& workspace, bool print_events)
    : window_(window), workspace_(workspace), imgui_(window), frames_owed_(frames_after_input) {
  if (print_events) events_.emplace();
}

void App::run() {
  while (step(for_ever)) {
  }
}

bool App::step(double longest_sleep_seconds) {
  const double next_start = last_start_seconds_ + shortest_frame_seconds();
  const bool sleeps =
      (frames_owed_ == 0 && !has_work() && !workspace_.viewer.is_animating()) || window_.is_minimised();
  std::this_thread::sleep_for(std::chrono::duration<double>(next_start - clock_.seconds()));
  const Stopwatch sleep;
  const std::vector<Input> inputs = window_.wait_for_input(sleeps ? longest_sleep_seconds : 0);
  const bool was_woken = sleeps && sleep.seconds() < longest_sleep_seconds;
  if (sleeps && !was_woken && inputs.empty() && longest_sleep_seconds > 0 && !window_.should_close())
    return true;
  frames_owed_ =
      was_woken || !inputs.empty() || has_work() ? frames_after_input : std::max(frames_owed_ - 1, 0);

  if (window_.is_minimised()) {
    if (events_) events_->after_hiding();
  } else {
    const double start = clock_.seconds();
    frame(inputs, window_.cursor_px());
    workspace_.record_frame(clock_.seconds() - start, was_woken ? 0 : start - last_start_seconds_);
    last_start_seconds_ = start;
    window_.present();
    if (events_ && workspace_.has_points()) events_->after_frame(workspace_);
  }
  if (!quitting_ && !window_.should_close()) return true;
  workspace_.questions.finish();
  if (events_ && workspace_.has_points()) events_->after_frame(workspace_);
  return false;
}

bool App::has_work() const {
  return workspace_.loading() != nullptr || !workspace_.questions.tasks().running().empty() ||
         !from_panel_.empty() || imgui_.is_busy();
}

void App::frame(std::span<const Input> inputs, std::optional<glm::dvec2> pointer_px) {
  Viewer& viewer = workspace_.viewer;
  const float scale = window_.display_scale();
  const auto lay_out = [&] {
    viewer.lay_out(window_.size_px(), scale, viewer.state.show_panel ? Panel::width_px(scale) : 0);
  };
  workspace_.collect_loading();
  workspace_.questions.update();
  show_title();
  lay_out();
  for (const Command command : std::exchange(from_panel_, {})) {
    obey(command);
  }
  for (const Input& input : inputs) {
    apply(input);
  }
  lay_out();
  if (std::exchange(owes_screenshot_, false)) workspace_.messages.attempt([&] { save_screenshot(); });

  imgui_.begin_frame(scale, pointer_px);
  const bool is_on_points =
      pointer_px && !panel_.has_pointer(*pointer_px) && !overlay_.legend.covers(*pointer_px);
  viewer.state.cursor_px = is_on_points ? pointer_px : std::nullopt;
  viewer.frame(clock_.seconds(), 0);
  overlay_.draw(viewer, workspace_.messages.notice, pointer_px);
  from_panel_ = panel_.draw(workspace_);
  imgui_.end_frame();
  // Waiting here makes the frame's time a true one, and keeps the driver from queueing frames behind the
  // cursor.
  glFinish();
}

/// Passes on whatever was not meant for the panel or the legend.
void App::apply(const Input& input) {
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    if (panel_.covers(pressed->px)) return;
    if (overlay_.legend.covers(pressed->px)) return press_legend(*pressed);
  }
  if (const auto* scrolled = std::get_if<Scrolled>(&input)) {
    if (panel_.covers(scrolled->px)) return;
    if (overlay_.legend.covers(scrolled->px)) return overlay_.legend.scroll(scrolled->notches);
  }
  if (const auto* dropped = std::get_if<Dropped>(&input); dropped != nullptr && may_open())
    return workspace_.open(dropped->path);
  const auto* command = std::get_if<Command>(&input);
  if (command == nullptr) return workspace_.apply(input);
  if (!panel_.has_keyboard()) obey(*command);
}

void App::press_legend(const Pressed& pressed) {
  const std::optional<std::uint8_t> code = overlay_.legend.category_at(pressed.px);
  workspace_.questions.revise([&](RowState& inquiry) {
    if (!code || !inquiry.coloring) return;
    if (pressed.again || pressed.with_shift || pressed.button == Button::right) return inquiry.isolate(*code);
    inquiry.hidden.flip(*code);
  });
}

void App::obey(Command command) {
  if (command == Command::cancel && panel_.withdraw_question()) return workspace_.messages.notice.clear();
  workspace_.apply(command);
  if (command == Command::open && may_open()) panel_.browse(workspace_);
  quitting_ = quitting_ || command == Command::quit;
  if (!workspace_.has_points()) return;
  if (command == Command::find || command == Command::filter || command == Command::export_rows) {
    workspace_.viewer.state.show_panel = true;
    panel_.focus(command);
  }
  if (command == Command::copy_record) copy_record();
  if (command == Command::copy_window_command || command == Command::copy_render_command)
    copy_command(command == Command::copy_render_command);
  owes_screenshot_ = owes_screenshot_ || command == Command::screenshot;
}

/// That of the tooltip, or else of the newest pin.
void App::copy_record() {
  const Viewer& viewer = workspace_.viewer;
  std::optional<Marker> point = viewer.focus();
  if (!point && !viewer.pins().empty()) point = viewer.pins().back();
  if (!point) return;
  const Json record{{"row", point->row}, {"fields", fields_of(viewer.cloud(), point->row, point->position)}};
  window_.copy_to_clipboard(readable_json(record));
  workspace_.messages.notice = "Copied row " + format_count(point->row);
}

void App::copy_command(bool as_picture) {
  if (workspace_.viewer.cloud().loan() != nullptr) {
    workspace_.messages.notice = "No command can show another program's points";
    return;
  }
  std::vector<std::string> words = arguments_for(workspace_.viewer, workspace_.load_options, as_picture);
  words.insert(words.begin(), "nearglow");
  window_.copy_to_clipboard(shell_line(words));
  workspace_.messages.notice =
      std::string("Copied the command") +
      (workspace_.viewer.inquiry().selected.rows ? ", which leaves out the selection" : "");
}

/// A frame of its own, without the panel, and with every point.
void App::save_screenshot() {
  Viewer& viewer = workspace_.viewer;
  const Viewport& screen = viewer.state.screen();
  const GlTarget target(screen.size_px, GL_RGBA8);
  do {
    viewer.frame(clock_.seconds(), target.framebuffer());
  } while (viewer.painter().drawn_share() < 1);
  imgui_.draw_once(screen.scale, [&] { overlay_.draw(viewer, ""); });
  const std::string path = std::filesystem::absolute(unused_path("nearglow", "png")).string();
  save_file(path, encode_png(read_pixels(target.framebuffer(), screen.picture().size_px)));
  workspace_.messages.report_saved({path});
}

void App::show_title() {
  const std::string name = std::filesystem::path(workspace_.viewer.cloud().name()).filename().string();
  const std::string title = workspace_.has_points() ? name + " - nearglow" : "nearglow";
  if (title != std::exchange(title_, title)) window_.set_title(title);
}

}  // namespace nearglow
