#include <fmt/core.h>

#include "app/application.h"
#include "bench/benchmarks.h"
#include "core/search.h"
#include "core/text.h"

namespace nearglow::bench {
namespace {

constexpr glm::ivec2 frame_px(1920, 1080);

/// Runs the program's own frames in a real window, with the pointer going round in a circle.
std::vector<Timing> time_frames(Window& window, Workbench& workbench) {
  constexpr int warm_up = 5;
  Application application(window, workbench, false);
  std::vector<double> finished;
  std::vector<double> presented;
  const Stopwatch total;
  for (int frame = 0; frame < 20 || (frame < 600 && total.seconds() < 2); ++frame) {
    const glm::dvec2 pointer_px =
        glm::dvec2(800, 540) + 300.0 * glm::dvec2(std::cos(frame / 20.0), std::sin(frame / 20.0));
    const Stopwatch watch;
    window.wait_for_input(0);
    application.frame({}, pointer_px);
    finished.push_back(watch.seconds());
    window.present();
    presented.push_back(watch.seconds());

    const Viewer& viewer = workbench.viewer;
    if (frame % 16 == 0) {
      require_answer("a frame", viewer.hover().value().row,
                     Search(viewer.state.view().probe(pointer_px)).run(viewer.subject().points()).value());
    }
  }
  return {summarise("to finished framebuffer", {finished.begin() + warm_up, finished.end()}),
          summarise("and handed to the display", {presented.begin() + warm_up, presented.end()})};
}

}  // namespace

void frames(Backend backend, const Options& options, Report& report) {
  Engines engines(backend);
  std::optional<Window> window;
  try {
    window.emplace(frame_px);
  } catch (const NoDisplay& why) {
    return Report::skip("frames", why.what());
  }
  window->set_vsync(false);

  const std::vector<Row> usual = backend == Backend::cuda ? std::vector<Row>{10'000, 1'000'000, 10'000'000}
                                                          : std::vector<Row>{10'000, 100'000};
  for (const Row count : options.counts_or(usual)) {
    Workbench workbench(engines, Subject(engines.preferred(), SceneChoice{.count = count}, 0), 0, {});
    const std::vector<Timing> timings = time_frames(*window, workbench);
    const std::string work =
        fmt::format("{}x{} frames ({})", window->size_px().x, window->size_px().y, workbench.viewer.route());
    report.add({work, engines.preferred().device_name(), "moving", count}, timings);
  }
}

}  // namespace nearglow::bench
