#include <fmt/core.h>

#include <numeric>

#include "app/ui/app.h"
#include "bench/benchmarks.h"
#include "bench/gpu.h"
#include "core/text.h"
#include "scenes/scene_points.h"

namespace nearglow::bench {
namespace {

constexpr glm::ivec2 frame_px(1920, 1080);

enum class Motion { points, view, cursor };

struct Case {
  std::string scene;
  Row count;
  Motion motion;
  bool crowded = false;  ///< Zoomed out until every point is within 200 pixels.
  std::optional<Form> form;
};

std::vector<Case> cases_for(Backend backend, const Options& options) {
  std::vector<Case> cases;
  const bool on_gpu = backend == Backend::cuda;
  if (options.counts.empty()) {
    cases = {{"particles", 10'000, Motion::points}, {"particles", 1'000'000, Motion::points}};
    if (on_gpu) cases.push_back({"particles", 1'000'000, Motion::points, false, Form::sprites});

    if (on_gpu) cases.push_back({"uniform", 100'000'000, Motion::view});
  }
  for (const Row count : options.counts_or({on_gpu ? Row{1'000'000'000} : 100'000'000})) {
    const auto add = [&](Motion motion, const char* scene, bool crowded = false) {
      cases.push_back({scene, count, motion, crowded});
    };
    if (on_gpu || !options.counts.empty()) {
      for (const char* scene : {"particles", "uniform", "clusters"}) {
        add(Motion::points, scene);
      }
      add(Motion::points, "particles", true);
      add(Motion::points, "uniform", true);
    }
    add(Motion::view, "uniform");
    add(Motion::view, "clusters");
    add(Motion::view, "uniform", true);
    add(Motion::cursor, "uniform");
    if (options.headline_only) continue;
    if (on_gpu) add(Motion::points, "flame");
    if (on_gpu) add(Motion::points, "galaxy");
    add(Motion::view, "uniform3d");
    add(Motion::view, "clusters3d");
    add(Motion::view, "uniform3d", true);
  }
  // Last, because OpenGL keeps a large buffer's memory, which would count in the cases after it.
  if (on_gpu && options.counts.empty())
    cases.push_back({"uniform", 100'000'000, Motion::view, false, Form::sprites});
  return cases;
}

/// The frame's pick must be the nearest of the points around it, and in 2D its picture must count them all.
void check_frame(const Viewer& viewer) {
  PointSet& points = viewer.cloud().points();
  const Hover hover = viewer.hover().value();
  const Metric metric = viewer.metric_at(hover.cursor_px);
  require_answer("a frame's pick", hover.row, points.pick(metric).row);
  require_answer("the points as near as the pick", points.collect(metric, points.pick(metric), 2).size(), 1);
  // A flame's outermost points are out of view.
  if (viewer.cloud().dimensions() == 3 || viewer.cloud().scene()->name == Flame::name) return;

  std::vector<Splat> splats(viewer.state.projection().pixels());
  points.draw({viewer.state.projection(), {splats.data()}, {}, Form::splats});
  const auto add = [](std::uint64_t sum, Splat splat) { return sum + amount_in(splat); };
  require_answer("a picture's count", std::accumulate(splats.begin(), splats.end(), std::uint64_t{0}, add),
                 viewer.cloud().rows());
}

/// Runs the program's own frames in a real window, with the pointer going round in a circle.
void measure(const Case& one, Window& window, Engines& engines, Report& report) {
  const DrawOptions draw{.paint = {.form = one.form, .interactive = true},
                         .paused = one.motion != Motion::points};
  Workspace workspace(engines, Cloud(engines.preferred(), SceneChoice{one.scene, one.count}, 0), 0, draw);
  App app(window, workspace, false);
  Viewer& viewer = workspace.viewer;
  const bool on_gpu = engines.preferred().backend() == Backend::cuda;
  double peak_bytes = 0;
  do {
    app.frame({}, std::nullopt);
    if (on_gpu) peak_bytes = std::max(peak_bytes, gpu_bytes_in_use());
  } while (viewer.painter().is_busy());

  const glm::dvec2 centre_px = viewer.state.screen().plot_area().centre_px();
  if (one.crowded) viewer.state.apply(Scrolled{-19.7, centre_px});
  if (one.motion == Motion::view) viewer.state.apply(Pressed{Button::right, centre_px + glm::dvec2(20, 0)});

  constexpr int warm_up = 8;
  std::array<std::vector<double>, 3> seconds;
  double drawn_share = 0;
  const Stopwatch total;
  for (int frame = 0; frame < 2 * warm_up || (frame < 400 && total.seconds() < 1.2); ++frame) {
    const glm::dvec2 round(std::cos(frame / 20.0), std::sin(frame / 20.0));
    const Stopwatch watch;
    window.wait_for_input(0);
    // The view circles within its margin, so that every point stays in it.
    app.frame(std::array<Input, 1>{CursorMoved{centre_px + 20.0 * round}}, centre_px + 300.0 * round);
    const double finished = watch.seconds();
    window.present();
    // The answer comes once the display has taken the picture, which is no part of the next frame.
    window.cursor_px();
    if (frame < warm_up) continue;
    seconds[0].push_back(finished);
    seconds[1].push_back(viewer.times().engine_seconds);
    seconds[2].push_back(watch.seconds());
    drawn_share += viewer.painter().drawn_share();
  }
  check_frame(viewer);

  std::vector<Timing> timings{summarise("to finished framebuffer", seconds[0]),
                              summarise("the engine's part", seconds[1]),
                              summarise("handed to the display", seconds[2])};
  if (on_gpu && one.motion == Motion::view)
    timings.push_back(time_gpu_read(dynamic_cast<ScenePoints&>(viewer.cloud().points()).array().positions()));
  constexpr std::array motions{"moving", "panning", "hovering"};
  const Workload workload{
      fmt::format("{}x{} frames", window.size_px().x, window.size_px().y), engines.preferred().device_name(),
      fmt::format("{} {}{}, {}", motions.at(static_cast<int>(one.motion)), one.crowded ? "crowded " : "",
                  one.scene, viewer.painter().form() == Form::sprites ? "sprites" : "splats"),
      one.count};
  report.add(workload, timings);
  drawn_share /= static_cast<double>(seconds[0].size());
  if (drawn_share < 1) report.add_figure(workload, "drawn each frame", 100 * drawn_share, "%");
  if (on_gpu) report.add_figure(workload, "peak GPU memory", peak_bytes / 1e9, "GB");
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
  for (const Case& one : cases_for(backend, options)) {
    try {
      measure(one, *window, engines, report);
    } catch (const OutOfMemory& error) {
      Report::skip(one.scene, error.what());
    }
  }
}

}  // namespace nearglow::bench
