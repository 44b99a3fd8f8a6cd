#include <fmt/core.h>

#include "app/ui/app.h"
#include "app/ui/window.h"
#include "bench/benchmarks.h"
#include "dataset/array_source.h"
#include "scenes/scene_points.h"
#include "scenes/scene_source.h"

namespace nearglow::bench {
namespace {

constexpr glm::ivec2 frame_px(1920, 1080);

/// A caller's array holds a scene's points, and is drawn as if it had changed before every frame.
enum class Moving { points, view, cursor, array, colored_array };

struct Case {
  std::string scene;
  Row count;
  Moving motion;
  bool crowded = false;  ///< Zoomed out until every point is within 200 pixels.
  std::optional<Form> form;
};

std::vector<Case> cases_for(Backend backend, const Options& options) {
  std::vector<Case> cases;
  const bool on_gpu = backend == Backend::cuda;
  if (options.counts.empty()) {
    cases = {{"particles", 10'000, Moving::points}, {"particles", 1'000'000, Moving::points}};
    if (on_gpu) cases.push_back({"particles", 1'000'000, Moving::points, false, Form::sprites});

    if (on_gpu) cases.push_back({"uniform", 100'000'000, Moving::view});
  }
  constexpr Row billion = 1'000'000'000;
  for (const Row count :
       on_gpu ? options.counts_or({billion, 10 * billion}) : options.counts_or({billion / 10})) {
    const auto add = [&](Moving motion, const char* scene, bool crowded = false) {
      cases.push_back({scene, count, motion, crowded});
    };
    // Only still 2D points with no colours can be drawn at 60 fps in such numbers.
    const bool is_vast = count >= 5 * billion;
    if (!is_vast && (on_gpu || !options.counts.empty())) {
      for (const char* scene : {"particles", "uniform", "clusters"}) {
        add(Moving::points, scene);
      }
      add(Moving::points, "particles", true);
      add(Moving::points, "uniform", true);
      add(Moving::array, "uniform");
      add(Moving::colored_array, "uniform");
    }
    add(Moving::view, "uniform");
    add(Moving::view, "clusters");
    add(Moving::view, "uniform", true);
    add(Moving::cursor, "uniform");
    if (options.headline_only || is_vast) continue;
    if (on_gpu) add(Moving::points, "flame");
    if (on_gpu) add(Moving::points, "galaxy");
    add(Moving::view, "uniform3d");
    add(Moving::view, "clusters3d");
    add(Moving::view, "uniform3d", true);
  }
  // Last, because OpenGL keeps a large buffer's memory, which would count in the cases after it.
  if (on_gpu && options.counts.empty())
    cases.push_back({"uniform", 100'000'000, Moving::view, false, Form::sprites});
  return cases;
}

/// Checks that the frame picked the nearest point and, in 2D, that its splat image counts every point.
void check_frame(const Workspace& workspace) {
  PointSet& points = workspace.cloud().points();
  const Hover hover = workspace.highlights.hover().value();
  const Metric metric = metric_at(workspace.view, hover.cursor_px);
  require_answer("a frame's pick", hover.row, points.pick(metric).row);
  require_answer("the points as near as the pick", points.collect(metric, points.pick(metric), 2).size(), 1);
  // A flame's outermost points are out of view.
  if (workspace.cloud().info().dimensions() == 3 || workspace.cloud().info().name == Flame::name) return;

  std::vector<Splat> splats(workspace.view.projection().pixels());
  points.draw({workspace.view.projection(), {splats.data()}, {}, Form::splats});
  require_answer("a picture's count", points_in(splats), workspace.cloud().info().rows);
}

/// Shows an array as nearglow_viewer_open and nearglow_viewer_color do.
void show_array(Workspace& workspace, Engine& engine, const Positions& positions, bool is_colored) {
  const ExtraColumn values = [](Row first, std::span<Cell> cells) {
    std::ranges::generate(cells, [&] { return unit_fraction(random_bits(0, first++)); });
  };
  const auto source = std::make_shared<ArraySource>(ArraySource::Arrays{
      .name = "array", .positions = positions, .is_live = true, .column = AddedColumn{"value", {}, values}});
  workspace.set_cloud({engine, source, 0});
  if (!is_colored) return;
  RowState rows = workspace.rows();
  Progress unwatched;
  rows.coloring = std::make_shared<const Coloring>(
      color_by(*snapshot_table(source->info(), {}, values), {"value"}, ProgressRange(unwatched)));
  workspace.set_rows(std::move(rows));
}

/// Runs the program's own frames in a real window, with the pointer going round in a circle.
void measure(const Case& one, Window& window, Engines& engines, Report& report) {
  std::optional<ScenePoints> callers;
  const bool moves = one.motion != Moving::view && one.motion != Moving::cursor;
  Workspace workspace(engines, {.form = one.form, .paused = !moves});
  const SceneChoice scene{one.scene, one.count};
  if (moves && one.motion != Moving::points) {
    show_array(workspace, engines.preferred(),
               callers.emplace(engines.preferred(), scene, 0).array().positions(),
               one.motion == Moving::colored_array);
  } else {
    workspace.set_cloud({engines.preferred(), std::make_shared<SceneSource>(scene), 0});
  }
  App app(window, workspace);
  const bool on_gpu = engines.preferred().backend() == Backend::cuda;
  double peak_bytes = 0;
  do {
    app.frame();
    if constexpr (has_cuda) {
      if (on_gpu) peak_bytes = std::max(peak_bytes, gpu_bytes_in_use());
    }
  } while (workspace.stats.is_refining());

  const glm::dvec2 centre_px = workspace.view.viewport().plot_area().centre_px();
  if (one.crowded) workspace.view.apply(Scrolled{-19.7, centre_px});
  if (one.motion == Moving::view) workspace.view.apply(Pressed{Button::right, centre_px + glm::dvec2(20, 0)});

  constexpr int warm_up = 8;
  std::array<std::vector<double>, 3> seconds;
  double drawn_share = 0;
  const Stopwatch total;
  for (int frame = 0; frame < 2 * warm_up || (frame < 400 && total.seconds() < 1.2); ++frame) {
    const glm::dvec2 round(std::cos(frame / 20.0), std::sin(frame / 20.0));
    const Stopwatch watch;
    window.wait_for_input(0);
    // The pan stays within the view's margin, so that every point remains visible.
    workspace.handle(CursorMoved{centre_px + 20.0 * round});
    workspace.view.pointer_px = centre_px + 300.0 * round;
    app.frame();
    const double finished = watch.seconds();
    window.present();
    // A round trip to the display server waits for the present, so its cost stays out of the next frame.
    window.ask_pointer_px();
    if (frame < warm_up) continue;
    seconds[0].push_back(finished);
    seconds[1].push_back(workspace.stats.engine_seconds);
    seconds[2].push_back(watch.seconds());
    drawn_share += workspace.stats.drawn_share;
  }
  check_frame(workspace);

  std::vector<Timing> timings{summarise("to finished framebuffer", seconds[0]),
                              summarise("the engine's part", seconds[1]),
                              summarise("handed to the display", seconds[2])};
  if constexpr (has_cuda) {
    if (on_gpu && one.motion == Moving::view)
      timings.push_back(
          time_gpu_read(dynamic_cast<ScenePoints&>(workspace.cloud().points()).array().positions()));
  }
  constexpr std::array motions{"moving", "panning", "hovering", "a caller's", "a caller's coloured"};
  const Workload workload{
      fmt::format("{}x{} frames", window.state().size_px.x, window.state().size_px.y),
      engines.preferred().device_name(),
      fmt::format("{} {}{}, {}", motions.at(static_cast<int>(one.motion)), one.crowded ? "crowded " : "",
                  one.scene, workspace.stats.form == Form::sprites ? "sprites" : "splats"),
      one.count};
  report.add(workload, timings);
  // A flame's points jump 16 times a second, and are only drawn in the frames between.
  if (one.scene == Flame::name) {
    std::ranges::sort(seconds[0]);
    report.add_figure(workload, "95th percentile", 1e3 * seconds[0][seconds[0].size() * 95 / 100], "ms");
  }
  drawn_share /= static_cast<double>(seconds[0].size());
  if (drawn_share < 1) report.add_figure(workload, "drawn each frame", 100 * drawn_share, "%");
  if (on_gpu) report.add_figure(workload, "peak GPU memory", peak_bytes / 1e9, "GB");
}

}  // namespace

void frames(Backend backend, const Options& options, Report& report) {
  Engines engines(backend);
  Window window(frame_px);
  window.set_vsync(false);
  for (const Case& one : cases_for(backend, options)) {
    if (!options.scenes.empty() && std::ranges::count(options.scenes, one.scene) == 0) continue;
    try {
      measure(one, window, engines, report);
    } catch (const OutOfMemory& error) {
      Report::skip(one.scene, error.what());
    }
  }
}

}  // namespace nearglow::bench
