#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "app/application.h"
#include "app/commands/commands.h"
#include "app/terminal.h"

namespace nearglow {
namespace {

/// In the working folder, and never a file that is there already.
std::string unused_picture_path() {
  for (int number = 1;; ++number) {
    const auto path =
        std::filesystem::absolute(number == 1 ? "nearglow.png" : fmt::format("nearglow-{}.png", number));
    if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return path.string();
  }
}

void render_instead(Options options, Subject subject, const NoDisplay& why) {
  options.output = unused_picture_path();
  options.cursor_px = glm::dvec2(options.size_px.value_or(usual_picture_px)) * glm::dvec2(0.6, 0.45);
  render_to_file(options, std::move(subject));
  tell_user(fmt::format("{}, so a picture was saved in place of the window: {}", why.what(), options.output));
}

}  // namespace

void run_view(const Options& options, Engines& engines) {
  // A file that is quick to read, or to refuse, is dealt with before any window opens.
  auto loading = options.file ? std::make_unique<Loading>(*options.file, options.load) : nullptr;
  const auto finish_loading = [&] {
    return Subject::on_best(engines, std::exchange(loading, nullptr)->take(), 0);
  };
  const SceneChoice scene = loading ? SceneChoice{.count = 0} : options.scene;
  Subject subject = loading && loading->wait(0.3) ? finish_loading()
                                                  : Subject::on_best(engines, scene, options.scene_seconds);

  std::optional<Window> window;
  try {
    window.emplace(options.size_px);
  } catch (const NoDisplay& why) {
    if (options.events) throw Error(fmt::format("--events needs a window, and {}", why.what()));
    return render_instead(options, loading ? finish_loading() : std::move(subject), why);
  }
  DrawOptions draw = options.draw;
  draw.paint.interactive = true;
  Workbench workbench(engines, std::move(subject), options.scene_seconds, draw);
  workbench.open(std::move(loading));
  Application(*window, workbench, options.events).run();
}

}  // namespace nearglow
