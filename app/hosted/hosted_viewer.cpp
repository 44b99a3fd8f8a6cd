#include "app/hosted/hosted_viewer.h"

#include <fmt/core.h>

#include <atomic>
#include <filesystem>
#include <thread>

#include "app/cli/commands/commands.h"
#include "app/ui/window.h"
#include "app/workspace/load_preview.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// Lends a display's OpenGL context to this thread.
class CurrentContext {
 public:
  explicit CurrentContext(const Display& display) : display_(display) { display.make_current(); }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext() { display_.release_context(); }

 private:
  const Display& display_;
};

}  // namespace

/// Allows one window at a time, because a Window starts and ends GLFW.
class HostedViewer::SingleWindow {
 public:
  SingleWindow() {
    if (exists.exchange(true)) throw UsageError("another viewer is open, and must be closed first");
  }
  SingleWindow(const SingleWindow&) = delete;
  SingleWindow& operator=(const SingleWindow&) = delete;
  ~SingleWindow() { exists = false; }

 private:
  static inline std::atomic<bool> exists = false;
};

HostedViewer::HostedViewer(Options options)
    : options_(std::move(options)),
      engines_(options_.backend, options_.budgets),
      workspace_(engines_, options_.view) {
  workspace_.messages.log = [this](std::string_view line) { log.emplace_back(line); };
}

HostedViewer::~HostedViewer() {
  if (display_) workspace_.messages.attempt([&] { display_->make_current(); });
}

void HostedViewer::open_files(Surface for_surface) {
  if (for_surface != Surface::picture) keep_user_state(workspace_);
  open(workspace_, options_.source, options_.view);
  finish_jobs(workspace_.jobs);
  workspace_.preview.reset();
}

void HostedViewer::show_on(Surface surface) {
  surface_ = surface;
  if (surface == Surface::picture) return;
  tell_idle_flags(options_, workspace_.cloud().info(), workspace_.rows().coloring.get());
  if (surface == Surface::window) {
    single_window_ = std::make_unique<SingleWindow>();
    display_ = std::make_unique<Window>(options_.view.size_px);
  } else {
    display_ = std::make_unique<RemoteDisplay>();
  }
  const CurrentContext current(*display_);
  if (surface == Surface::server) server_ = std::make_unique<Server>(*remote_display(), options_.server);
  app_.emplace(*display_, workspace_, options_.allow_interop);
  workspace_.ui.may_quit = surface != Surface::notebook;
  workspace_.resize(display_->state().size_px, display_->state().scale);
}

bool HostedViewer::step(double longest_sleep_seconds) {
  if (!is_open_) return false;
  const CurrentContext current(*display_);
  is_open_ = app_.value().step(longest_sleep_seconds);
  // A paused caller does nothing but update, and would spin.
  const Display::State state = display_->state();
  if (longest_sleep_seconds == 0 && workspace_.view.paused && (state.is_hidden || state.is_busy))
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return is_open_;
}

double HostedViewer::seconds_to_next_step() {
  return std::min(app_.value().seconds_to_next_step(), remote_display()->seconds_to_next_timer());
}

void HostedViewer::redraw() {
  if (app_) app_->ask_for_frames();
  if (surface_ == Surface::notebook) remote_display()->insist_on_frame();
}

void HostedViewer::finish_row_jobs() {
  using enum Job::Kind;
  const auto is_running = [&](Job::Kind kind) { return workspace_.jobs.find(kind) != nullptr; };
  while (std::ranges::any_of(std::array{color, filter, search, axes}, is_running)) {
    workspace_.copy_snapshot(HUGE_VAL);
    workspace_.jobs.wait(0.001);
    workspace_.finish_jobs();
  }
}

std::vector<double> HostedViewer::camera() const {
  const CameraSpec spec = spec_of(workspace_.view, RowState(), workspace_.cloud().info()).camera;
  if (spec.bounds) return {spec.bounds->min.x, spec.bounds->min.y, spec.bounds->max.x, spec.bounds->max.y};
  const auto [pivot, distance, yaw, pitch] = spec.pose.value();
  return {pivot.x, pivot.y, pivot.z, distance, yaw, pitch};
}

void HostedViewer::set_camera(std::span<const double> at) {
  ViewState& view = workspace_.view;
  const bool are_finite = std::ranges::all_of(at, [](double number) { return std::isfinite(number); });
  if (at.empty()) {
    workspace_.measure_again();
    view.look_at({}, {});
  } else if (view.camera() == nullptr) {
    if (!are_finite || at.size() != 4 || at[0] > at[2] || at[1] > at[3])
      throw UsageError("a 2D camera must be the lowest x and y, and then the highest");
    view.look_at(Bounds{{at[0], at[1], 0}, {at[2], at[3], 0}, 2}, {});
  } else {
    if (!are_finite || at.size() != 6 || at[3] <= 0)
      throw UsageError("a 3D camera must be a pivot, a distance above 0, a yaw and a pitch");
    view.look_at({}, Pose{{at[0], at[1], at[2]}, at[3], at[4], at[5]});
  }
  redraw();
}

RowSet HostedViewer::row_set(std::span<const Row> rows) const {
  RowSet set(workspace_.cloud().info().rows);
  for (const Row row : rows) {
    if (row >= set.rows())
      throw UsageError(fmt::format("there is no row {} among {}", row, counted(set.rows(), "row")));
    set.add(row);
  }
  return set;
}

void HostedViewer::select(std::span<const Row> rows) {
  RowState next = workspace_.rows();
  next.selection.change(row_set(rows), Combine::replace);
  workspace_.set_rows(std::move(next));
  redraw();
}

Image HostedViewer::picture() {
  if (!app_) return render_picture(options_, workspace_);
  const CurrentContext current(*display_);
  const Cloud& cloud = workspace_.cloud();
  finish_row_jobs();
  cloud.update(workspace_.view.scene_seconds);
  workspace_.resize(display_->state().size_px, display_->state().scale);
  return app_->still_image();
}

Image HostedViewer::save_picture(const std::string& path) {
  if (folded(std::filesystem::path(path).extension().string()) != ".png")
    throw UsageError(printable(path) + ": a picture's name must end in .png");
  protect_sources(workspace_.cloud(), path);
  Image image = picture();
  save_file(path, encode_png(image));
  return image;
}

}  // namespace nearglow
