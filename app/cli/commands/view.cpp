#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "app/cli/commands/commands.h"
#include "app/cli/terminal.h"
#include "app/ui/app.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

void render_instead(Options options, Cloud cloud, const NoDisplay& why) {
  options.output = std::filesystem::absolute(unused_path("nearglow", "png")).string();
  options.cursor_px = glm::dvec2(options.size_px.value_or(usual_picture_px)) * glm::dvec2(0.6, 0.45);
  RowState inquiry = inquire(options.asked, cloud);
  render_to_file(options, std::move(cloud), std::move(inquiry));
  tell_user(fmt::format("{}, so a picture was saved in place of the window: {}", why.what(), options.output));
}

}  // namespace

void run_view(const Options& options, Engines& engines) {
  // A file that is quick to read, or to refuse, is dealt with before any window opens.
  auto loading = options.file ? std::make_unique<Loading>(*options.file, options.load) : nullptr;
  const auto finish_loading = [&] {
    return Cloud::on_best(engines, std::exchange(loading, nullptr)->take(), 0);
  };
  const SceneChoice scene = loading ? SceneChoice{.count = 0} : options.scene;
  Cloud cloud = loading && loading->wait(0.3) ? finish_loading()
                                              : Cloud::on_best(engines, scene, options.scene_seconds);

  RowState inquiry = loading ? RowState{} : inquire(options.asked, cloud);

  std::optional<Window> window;
  try {
    window.emplace(options.size_px);
  } catch (const NoDisplay& why) {
    if (options.events) throw Error(fmt::format("--events needs a window, and {}", why.what()));
    return render_instead(options, loading ? finish_loading() : std::move(cloud), why);
  }
  DrawOptions draw = options.draw;
  // The answers are about where a scene's points are now.
  draw.paused = draw.paused || (!options.file && !inquiry.is_plain());
  draw.paint.interactive = true;
  Workspace workspace(engines, std::move(cloud), options.scene_seconds, draw, std::move(inquiry));
  workspace.load_options = options.load;
  workspace.open(std::move(loading), options.asked);
  App(*window, workspace, options.events).run();
}

}  // namespace nearglow
