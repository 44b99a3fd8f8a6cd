#include "app/ui/app.h"

#include <filesystem>
#include <thread>
#include <utility>

#include "app/ui/key_map.h"
#include "app/workspace/actions.h"
#include "app/workspace/load_preview.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// The panel takes a few frames to settle after input, as when a click opens a section.
constexpr int frames_after_input = 4;

bool is_key(const Input& input) {
  return std::holds_alternative<Typed>(input) || std::holds_alternative<KeyPressed>(input);
}

}  // namespace

App::App(Display& display, Workspace& workspace, bool allow_interop)
    : display_(display),
      workspace_(workspace),
      renderer_({allow_interop, true}),
      frames_owed_(frames_after_input) {
  workspace.ui.is_interactive = workspace.ui.show_panel = true;
  renderer_.imgui().read_clipboard = [&display] { return display.clipboard(); };
  renderer_.imgui().write_clipboard = [&display](const std::string& text) { display.set_clipboard(text); };
}

void App::ask_for_frames() {
  frames_owed_ = frames_after_input;
}

double App::seconds_to_next_frame() const {
  // Limit the frame rate where there is no vsync. Stop 5% short, so as never to delay a frame that has it.
  return last_start_seconds_ + 0.95 * display_.state().refresh_seconds - clock_.seconds();
}

double App::seconds_to_next_step() {
  if (needs_frame() && !display_.state().is_hidden && !display_.state().is_busy)
    return std::max(seconds_to_next_frame(), 0.0);
  // Nothing wakes a hidden display when a job ends.
  return workspace_.jobs.running().empty() ? HUGE_VAL : 0.01;
}

bool App::step(double longest_sleep_seconds) {
  const bool is_idle = !needs_frame();
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds_to_next_frame()));
  for (Input& input : display_.wait_for_input(std::min(longest_sleep_seconds, seconds_to_next_step()))) {
    // On slow frames, a held key's repeats would pile up and go on after its release.
    const auto* key = std::get_if<KeyPressed>(&input);
    if (inputs_.size() < (key != nullptr && key->is_repeat ? 1 : most_waiting_inputs))
      inputs_.push_back(std::move(input));
  }
  if (display_.state().is_closed && workspace_.has_unsaved_annotations()) {
    display_.keep_open();
    inputs_.emplace_front(Command::quit);
  }
  const bool is_only_loading = inputs_.empty() && workspace_.jobs.find(Job::Kind::load) != nullptr;
  const bool is_busy = display_.state().is_busy;
  frames_owed_ = std::max(
      {frames_owed_ - (is_busy ? 0 : 1), 0, has_work() ? (is_only_loading ? 1 : frames_after_input) : 0});

  if (display_.state().is_hidden) {
    workspace_.update(clock_.seconds());
    workspace_.view.pointer_is_covered = true;
    workspace_.messages.attempt([&] { workspace_.hover(std::nullopt, clock_.seconds()); });
  } else if (!is_busy && (!is_idle || frames_owed_ > 0 || longest_sleep_seconds == 0)) {
    const double start = clock_.seconds();
    frame();
    workspace_.stats.add_frame(clock_.seconds() - start, is_idle ? 0 : start - last_start_seconds_);
    last_start_seconds_ = start;
    display_.present();
  }
  const bool is_closed = display_.state().is_closed && !workspace_.has_unsaved_annotations();
  if (!workspace_.ui.wants_to_quit && !is_closed) return true;
  workspace_.finish();
  return false;
}

bool App::has_work() {
  if (!inputs_.empty() || renderer_.imgui().is_busy()) return true;
  // Frames that only show a load's progress must leave the processors to it.
  if (const Job* load = workspace_.jobs.find(Job::Kind::load);
      load != nullptr && !workspace_.jobs.has_ended_one()) {
    const double last_work =
        workspace_.stats.frames.empty() ? 0 : workspace_.stats.frames.back().work_seconds;
    const bool has_first_points = workspace_.preview && workspace_.preview->has_first_points();
    return has_first_points || clock_.seconds() - last_start_seconds_ > std::max(0.05, 8 * last_work);
  }
  return !workspace_.jobs.running().empty();
}

void App::frame() {
  const double now = clock_.seconds();
  if (display_.state().size_px != workspace_.view.viewport().size_px)
    workspace_.messages.attempt([&] { workspace_.make_room_for_window(display_.state().size_px); });
  workspace_.resize(display_.state().size_px, display_.state().scale);
  take_inputs();
  hover_legend();
  workspace_.update(now);
  const std::optional<glm::dvec2>& pointer_px = workspace_.view.pointer_px;
  // A click in the panel may end the preview while this frame still draws it.
  const std::shared_ptr<LoadPreview> preview = workspace_.preview;
  Workspace& shown = workspace_.shown();
  shown.view.pointer_is_covered = pointer_px && !is_over_points(*pointer_px);
  if (std::exchange(workspace_.ui.wants_screenshot, false))
    workspace_.messages.attempt([&] { save_screenshot(now); });

  if (!workspace_.messages.attempt([&] { renderer_.draw(shown, display_.framebuffer(), now); }))
    renderer_.draw_blank(shown, display_.framebuffer());
  renderer_.draw_overlay(shown, [&] { panel_.draw(workspace_); });
  update_display();
  // This makes the measured frame time accurate, and stops the driver queueing frames, which adds lag.
  glFinish();
  if (&workspace_.shown() != &workspace_) workspace_.preview->mark_as_seen();
}

const Job* App::job_holding(const Input& input) const {
  if (!is_key(input)) return nullptr;
  if (panel_.awaits_search()) return workspace_.jobs.find(Job::Kind::search);
  const std::optional<Command> command = panel_.has_keyboard() ? std::nullopt : command_for(input);
  const bool starts_typing = command == Command::filter || command == Command::find ||
                             command == Command::export_rows || command == Command::save;
  return starts_typing || panel_.awaits_file() ? workspace_.jobs.find(Job::Kind::load) : nullptr;
}

void App::take_inputs() {
  // What is typed after a key such as W belongs to the text box that is about to get the keyboard.
  while (!inputs_.empty() && !workspace_.ui.focus && !panel_.is_about_to_ask(workspace_)) {
    auto next = inputs_.begin();
    if (const Job* job = job_holding(*next)) {
      // If that takes long, the mouse goes ahead of the keys, and can cancel it.
      if (job->watch.seconds() < 1) return;
      workspace_.messages.notice = job->title + ". What you type will follow";
      next = std::ranges::find_if_not(inputs_, is_key);
    }
    if (next == inputs_.end() || !renderer_.imgui().is_ready_for(*next)) return;
    dispatch(*next);
    inputs_.erase(next);
  }
}

void App::dispatch(const Input& input) {
  ImGuiHost& imgui = renderer_.imgui();
  Legend& legend = renderer_.legend();
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    // A press anywhere takes the keyboard from a text box.
    if (panel_.covers(pressed->px) || panel_.has_keyboard()) imgui.feed(input);
    if (panel_.covers(pressed->px)) return;
    if (legend.covers(pressed->px)) return press_legend(*pressed);
  } else if (const auto* scrolled = std::get_if<Scrolled>(&input)) {
    if (panel_.covers(scrolled->px)) return imgui.feed(input);
    if (legend.covers(scrolled->px)) return legend.scroll(scrolled->notches);
  } else if (const auto command = panel_.has_keyboard() ? std::nullopt : command_for(input)) {
    return workspace_.handle(*command);
  } else {
    imgui.feed(input);
  }
  workspace_.handle(input);
}

void App::press_legend(const Pressed& pressed) {
  const std::optional<std::uint8_t> code = renderer_.legend().category_at(pressed.px);
  if (!code || !workspace_.rows().coloring) return;
  if (pressed.with_control)
    return select_category(workspace_, *code, pressed.with_shift ? Combine::add : Combine::replace);
  workspace_.change_rows([&](RowState& rows) {
    if (pressed.again || pressed.with_shift || pressed.button == Button::right) return rows.isolate(*code);
    rows.hidden.flip(*code);
  });
}

void App::hover_legend() {
  const std::optional<glm::dvec2> px = workspace_.view.pointer_px;
  const RowState& rows = workspace_.rows();
  const bool is_free = px && rows.coloring && !panel_.has_pointer(*px) && !workspace_.view.is_dragging();
  std::optional<std::uint8_t> code = is_free ? renderer_.legend().category_at(*px) : std::nullopt;
  if (code && rows.hidden[*code]) code.reset();
  if (code != std::exchange(hovered_code_, code))
    workspace_.change_rows([&](RowState& next) { next.highlighted = code; });
}

bool App::is_over_points(glm::dvec2 px) {
  return Area{{0, 0}, workspace_.view.viewport().size_px}.contains(px) && !panel_.has_pointer(px) &&
         !renderer_.legend().covers(px);
}

void App::save_screenshot(double now_seconds) {
  const std::string path = std::filesystem::absolute(unused_path("nearglow", "png")).string();
  save_file(path, encode_png(renderer_.still_image(workspace_.shown(), now_seconds)));
  workspace_.messages.report_saved({path});
}

void App::update_display() {
  if (const auto text = std::exchange(workspace_.ui.to_clipboard, std::nullopt))
    display_.set_clipboard(*text);
  display_.set_text_cursor(panel_.wants_text_cursor());
  for (const auto& saved = workspace_.messages.saved; files_offered_ < saved.size(); ++files_offered_) {
    display_.offer_file(saved[files_offered_].path);
  }
  if (!workspace_.has_cloud()) return;
  const std::string title = (workspace_.has_unsaved_annotations() ? "*" : "") +
                            std::filesystem::path(workspace_.cloud().info().name).filename().string() +
                            " - nearglow";
  if (title != std::exchange(title_, title)) display_.set_title(title);
}

}  // namespace nearglow
