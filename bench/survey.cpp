#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "app/ui/app.h"
#include "app/ui/window.h"
#include "app/workspace/actions.h"
#include "bench/benchmarks.h"
#include "bench/memory.h"
#include "bench/sample_files.h"
#include "core/system.h"

namespace nearglow::bench {
namespace {

void drop_from_page_cache(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY);
  fdatasync(file);
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  close(file);
}

/// The baseline of loading: all threads read the file, and keep none of it.
Timing time_reading(const std::string& path) {
  constexpr std::size_t block_bytes = 1 << 20;
  const PositionedFile file = PositionedFile::open_to_read(path).value();
  Progress unwatched;
  const Stopwatch watch;
  in_parallel(std::filesystem::file_size(path), block_bytes, ProgressRange(unwatched),
              [&](std::size_t begin, std::size_t end) {
                if (!file.read_at(begin, Buffer<char>(end - begin, "a block").span()))
                  throw Error("a read failed");
              });
  return summarise("reading the bytes", {watch.seconds()});
}

/// The real viewer on one file.
class SurveyViewer {
 public:
  SurveyViewer(Window& window, Engines& engines)
      : window_(window), workspace_(engines), app_(window, workspace_) {}

  const Workspace& workspace() const { return workspace_; }

  std::vector<Timing> load(const std::string& path) {
    const Stopwatch watch;
    open(workspace_, {Paths(path)});
    std::optional<double> first_picture;
    while (!workspace_.has_cloud()) {
      app_.step(0.005);
      if (!first_picture && workspace_.shown().has_cloud()) first_picture = watch.seconds();
    }
    const double ready = watch.seconds();
    rest();
    return {summarise("until ready", {ready}),
            summarise("until the first picture", {first_picture.value_or(ready)}),
            summarise("until every point is drawn", {watch.seconds()})};
  }

  /// Turns the camera in every frame, with the pointer over the points.
  void orbit(const Workload& workload, Report& report) {
    const glm::dvec2 centre_px = workspace_.view.viewport().plot_area().centre_px();
    workspace_.view.apply(Pressed{Button::left, centre_px});
    std::vector<double> frames;
    std::vector<double> passes;
    double drawn_share = 0;
    const Stopwatch total;
    for (int turn = 0; turn < 16 || (turn < 300 && total.seconds() < 1.5); ++turn) {
      workspace_.handle(
          CursorMoved{centre_px + 90.0 * glm::dvec2(std::sin(turn / 20.0), 0.2 * std::cos(turn / 20.0))});
      frames.push_back(frame());
      passes.push_back(workspace_.stats.pass_seconds);
      drawn_share += workspace_.stats.drawn_share;
    }
    workspace_.handle(CursorMoved{centre_px});
    workspace_.view.apply(Released{Button::left});
    const Stopwatch resting;
    const double longest = rest();
    report.add(workload,
               {summarise("to finished framebuffer", frames), summarise("drawing the points", passes)});
    report.add_figure(workload, "drawn each frame", 100 * drawn_share / static_cast<double>(frames.size()),
                      "%");
    report.add_figure(workload, "complete after", 1e3 * resting.seconds(), "ms of rest");
    report.add_figure(workload, "longest frame meanwhile", 1e3 * longest, "ms");
  }

  void zoom(double notches) {
    workspace_.handle(Scrolled{notches, workspace_.view.viewport().plot_area().centre_px()});
  }

  /// Each answer is checked against a second search, which the host makes in its own way.
  Timing pick() {
    PointSet& points = workspace_.cloud().points();
    std::vector<double> seconds;
    for (int turn = 0; turn < 400; ++turn) {
      const glm::dvec2 px = workspace_.view.viewport().plot_area().centre_px() +
                            0.5 * turn * glm::dvec2(std::cos(turn), std::sin(turn));
      const Metric metric = metric_at(workspace_.view, px);
      const Stopwatch watch;
      const Candidate best = points.pick(metric);
      seconds.push_back(watch.seconds());
      const std::vector<Candidate> as_good = points.collect(metric, best, 2);
      require_answer("the points as near as the pick", as_good.size(), 1);
      require_answer("a pick", best.row, as_good.front().row);
    }
    return summarise("nearglow", seconds);
  }

 private:
  double frame() {
    const Stopwatch watch;
    window_.wait_for_input(0);
    app_.frame();
    const double seconds = watch.seconds();
    window_.present();
    window_.ask_pointer_px();
    if (!workspace_.messages.error.empty()) throw Error(workspace_.messages.error);
    return seconds;
  }

  /// Returns the longest frame.
  double rest() {
    double longest = 0;
    do {
      longest = std::max(longest, frame());
    } while (workspace_.stats.is_refining());
    return longest;
  }

  Window& window_;
  Workspace workspace_;
  App app_;
};

void measure_survey(const std::string& path, Window& window, Engines& engines, bool with_cold,
                    Report& report) {
  const auto gpu_bytes = [&] {
    if constexpr (has_cuda) {
      if (engines.preferred().backend() == Backend::cuda) return gpu_bytes_in_use();
    }
    return 0.0;
  };
  Workload workload{"opening a survey", engines.preferred().device_name()};
  std::vector<Timing> cold;
  if (with_cold) {
    drop_from_page_cache(path);
    cold = SurveyViewer(window, engines).load(path);
    drop_from_page_cache(path);
  }
  const Timing first_reading = time_reading(path);

  SurveyViewer viewer(window, engines);
  const double gpu_before = gpu_bytes();
  std::vector<Timing> warm;
  const std::optional<double> peak = peak_bytes_of([&] { warm = viewer.load(path); });
  if (!peak) warm = viewer.load(path);
  workload.points = viewer.workspace().cloud().info().rows;
  const auto rows = static_cast<double>(workload.points);
  if (with_cold) {
    workload.data = "from the disk";
    cold.push_back(first_reading);
    report.add(workload, cold);
  }
  workload.data = "from the page cache";
  warm.push_back(time_reading(path));
  report.add(workload, warm);
  if (peak) report.add_figure(workload, "peak host memory", *peak / rows, "bytes a point");
  if (gpu_before > 0)
    report.add_figure(workload, "GPU memory", (gpu_bytes() - gpu_before) / rows, "bytes a point");

  workload.work = "orbiting a survey";
  workload.data = "all in view";
  viewer.orbit(workload, report);
  const Timing picks = viewer.pick();
  workload.data = "zoomed in";
  viewer.zoom(10);
  viewer.orbit(workload, report);
  report.add({"pick in a survey", workload.device, "all in view", workload.points}, {picks});
}

}  // namespace

void survey(Backend backend, const Options& options, Report& report) {
  Engines engines(backend, options.budgets);
  Window window(glm::ivec2(1920, 1080));
  window.set_vsync(false);
  for (const Row rows : options.counts_or({backend == Backend::cuda ? Row{500'000'000} : 50'000'000})) {
    const TemporaryFile temporary("las");
    const std::string path = options.file.empty() ? temporary.path : options.file;
    if (!std::filesystem::exists(path)) write_survey(path, rows);
    measure_survey(path, window, engines, !options.headline_only, report);
  }
}

}  // namespace nearglow::bench
