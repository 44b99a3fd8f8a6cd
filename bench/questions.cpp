#include <fmt/core.h>

#include "app/ui/app.h"
#include "app/ui/window.h"
#include "bench/benchmarks.h"
#include "bench/sample_files.h"
#include "io/axes.h"
#include "io/file_source.h"
#include "scenes/scene_source.h"

namespace nearglow::bench {
namespace {

/// Times each action several times in a real window, which keeps drawing frames until the action ends.
class ActionTimer {
 public:
  ActionTimer(Window& window, Engines& engines, const SharedSource& source, Report& report)
      : workspace(engines), app_(window, workspace), report_(report) {
    workspace.set_cloud({engines.preferred(), source, 0});
    until_shown();
  }

  /// `undo` is not timed.
  void measure(const std::string& name, const std::function<void()>& ask, const std::function<void()>& undo) {
    std::vector<double> answered;
    std::vector<double> longest;
    for (int turn = 0; turn < 5; ++turn) {
      undo();
      until_shown();
      const Stopwatch watch;
      ask();
      longest.push_back(until_shown(watch));
      answered.push_back(watch.seconds());
    }
    if (!workspace.messages.error.empty()) throw Error(workspace.messages.error);
    const Cloud& cloud = workspace.cloud();
    report_.add({"questions", cloud.engine().device_name(),
                 fmt::format("{}, {}D", name, cloud.info().dimensions()), cloud.info().rows},
                {summarise("until it is on screen", answered), summarise("the longest frame", longest)});
  }

  Workspace workspace;

 private:
  /// Draws frames until the result is shown, and returns the longest frame time. Ignores summary jobs.
  double until_shown(Stopwatch watch = {}) {
    double longest = 0;
    const auto is_question = [](const Job& job) { return job.kind != Job::Kind::summary; };
    do {
      ++frames_;
      workspace.handle(CursorMoved{{600 + frames_ % 50, 500}});
      app_.frame();
      longest = std::max(longest, std::exchange(watch, {}).seconds());
    } while (std::ranges::any_of(workspace.jobs.running(), is_question) || workspace.stats.is_refining());
    return longest;
  }

  App app_;
  Report& report_;
  int frames_ = 0;
};

/// The reference answer for the filter benchmark.
Row rows_redder_than_green(const Table& table) {
  const std::vector<std::size_t> columns = columns_named(table, {"red", "green"});
  Row count = 0;
  for (Row first = 0; first < table.rows(); first += 4096) {
    std::vector<double> values(2 * std::min<Row>(4096, table.rows() - first));
    table.read_numbers(columns, first, values);
    for (std::size_t i = 0; i < values.size(); i += 2) {
      count += values[i] > 100 && values[i] > values[i + 1] ? 1 : 0;
    }
  }
  return count;
}

void measure_all(ActionTimer& timer) {
  Workspace& workspace = timer.workspace;
  const auto change_of = [&](const std::function<void(RowState&)>& change) {
    return [&workspace, change] { workspace.change_rows(change); };
  };

  timer.measure(
      "hover with a tooltip", [] {}, [] {});
  timer.measure("light the 100 nearest", change_of([](RowState& rows) { rows.k = 100; }),
                change_of([](RowState& rows) { rows.k = 1; }));
  require_answer("the points lit", workspace.highlights.companions().size(), 99);
  workspace.change_rows([](RowState& rows) { rows.k = 1; });
  timer.measure(
      "colour by a number", [&] { color(workspace, {"z"}); }, [&] { color(workspace, {}); });
  timer.measure(
      "colour by category",
      [&] {
        color(workspace, {"blue", ColorScale::categories});
      },
      [&] { color(workspace, {}); });
  timer.measure("highlight a category", change_of([](RowState& rows) { rows.highlighted = 1; }),
                change_of([](RowState& rows) { rows.highlighted.reset(); }));
  workspace.change_rows([](RowState& rows) { rows.highlighted.reset(); });
  timer.measure(
      "pan over categories",
      [&] {
        workspace.handle(Scrolled{0.01, {600, 500}});
      },
      [] {});
  timer.measure(
      "name the clusters", [&] { workspace.view.figure.shows_names = true; },
      [&] { workspace.view.figure.shows_names.reset(); });
  workspace.view.figure.shows_names.reset();
  timer.measure("hide a category", change_of([](RowState& rows) { rows.hidden.set(0); }),
                change_of([](RowState& rows) { rows.hidden.reset(); }));
  require_answer("the rows kept", workspace.rows().kept.count,
                 workspace.cloud().info().rows - workspace.rows().coloring->categories.front().count);
  color(workspace, {});

  timer.measure(
      "filter", [&] { filter(workspace, "red > 100 and red > green"); }, [&] { filter(workspace, ""); });
  require_answer("the filter", workspace.rows().kept.count,
                 rows_redder_than_green(*workspace.cloud().info().records.table));
  const Enclosed everything{{{-9e3, -9e3}, {900, -9e3}, {9e3, 500}, {900, 9e3}, {-9e3, 9e3}},
                            Combine::replace};
  timer.measure(
      "lasso", [&] { select(workspace, everything); },
      change_of([](RowState& rows) { rows.selection.clear(); }));
  require_answer("the lasso", workspace.rows().selected.count, workspace.rows().kept.count);

  timer.measure(
      "pan over dimmed and selected points",
      [&] {
        workspace.handle(Scrolled{0.01, {600, 500}});
      },
      change_of([](RowState& rows) { rows.dims = true; }));
  const Row selected = workspace.rows().selected.count;
  timer.measure(
      "name the selection", [&] { annotate(workspace, "a"); }, [&] { select(workspace, everything); });
  require_answer("the rows named", workspace.cloud().annotations()->list().front().count, selected);

  const Bounds& all = workspace.view.extent().all;
  workspace.change_rows([](RowState& rows) { rows.dims = false; });
  set_section(workspace, Section{all.min, all.max, all.half_size().x / 25});
  timer.measure(
      "step a section", [&] { step_section(workspace, 1); }, [] {});
}

/// A scene has no table, so each of these first copies its points from the engine.
void measure_scene(ActionTimer& timer) {
  Workspace& workspace = timer.workspace;
  timer.measure(
      "colour a scene", [&] { color(workspace, {"x"}); }, [&] { color(workspace, {}); });
  timer.measure(
      "filter a scene", [&] { filter(workspace, "x < 9e9 and row < 1000"); },
      [&] { workspace.change_rows([](RowState& rows) { rows.passed = nullptr; }); });
  require_answer("the filter", workspace.rows().kept.count,
                 std::min<Row>(1000, workspace.cloud().info().rows));
}

}  // namespace

void questions(Backend backend, const Options& options, Report& report) {
  Engines engines(backend);
  Window window(glm::ivec2(1920, 1080));
  for (const Row rows : options.counts_or({backend == Backend::cuda ? Row{100'000'000} : 10'000'000})) {
    const SampleFile file("ply", rows);
    for (const LoadOptions& load : {LoadOptions{.axes = {"x", "y"}}, LoadOptions{}}) {
      Progress unwatched;
      ActionTimer timer(window, engines,
                        std::make_shared<FileSource>(load_dataset(file.path, load, unwatched), file.path),
                        report);
      measure_all(timer);
      if (options.headline_only) break;
    }
    ActionTimer timer(window, engines, std::make_shared<SceneSource>(SceneChoice{.count = rows}), report);
    measure_scene(timer);
  }
}

}  // namespace nearglow::bench
