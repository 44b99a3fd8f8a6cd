#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "app/cli/commands/commands.h"
#include "app/cli/events.h"
#include "app/ui/app.h"
#include "app/ui/window.h"
#include "app/workspace/load_preview.h"
#include "core/system.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

void render_instead(Options options, Workspace& workspace, const NoDisplay& why) {
  workspace.ui.is_interactive = false;
  finish_jobs(workspace.jobs);
  workspace.view.playback.plays = false;
  options.output = std::filesystem::absolute(unused_path("nearglow", "png")).string();
  options.cursor_px = glm::dvec2(options.view.size_px.value_or(usual_picture_px)) * glm::dvec2(0.6, 0.45);
  render_to_file(options, workspace);
  tell_user(fmt::format("{}, so a picture was saved in place of the window: {}", why.what(), options.output));
}

}  // namespace

void keep_user_state(Workspace& workspace) {
  workspace.ui.is_interactive = true;
  if (const std::string folder = user_state_folder(); !folder.empty())
    workspace.user_state.emplace(std::filesystem::path(folder) / "nearglow");
}

void begin_opening(const Options& options, Workspace& workspace) {
  open(workspace, options.source, options.view);
  const auto has_preview = [&] { return workspace.preview && workspace.preview->has_first_points(); };
  for (const Stopwatch watch; watch.seconds() < (has_preview() ? 0.1 : 0.3) && !workspace.jobs.wait(0.005);) {
  }
  if (workspace.jobs.has_ended_one()) finish_jobs(workspace.jobs);
}

void run_until_closed(const Options& options, Workspace& workspace, Display& display) {
  App app(display, workspace, options.allow_interop);
  EventStream events;
  for (bool is_open = true, has_told = false; is_open;) {
    is_open = app.step(HUGE_VAL);
    if (workspace.has_cloud() && !std::exchange(has_told, true))
      tell_idle_flags(options, workspace.cloud().info(), workspace.rows().coloring.get());
    show_progress(workspace.jobs);
    if (options.events) events.report(workspace, app.controls());
  }
}

void run_view(const Options& options, Workspace& workspace) {
  if (has_display()) keep_user_state(workspace);
  begin_opening(options, workspace);
  std::optional<Window> window;
  try {
    window.emplace(options.view.size_px);
  } catch (const NoDisplay& why) {
    if (options.events) throw Error(fmt::format("--events needs a window, and {}", why.what()));
    return render_instead(options, workspace, why);
  }
  run_until_closed(options, workspace, *window);
}

}  // namespace nearglow
