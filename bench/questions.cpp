#include <fmt/core.h>

#include "app/ui/app.h"
#include "bench/benchmarks.h"
#include "bench/sample_files.h"
#include "io/axes.h"

namespace nearglow::bench {
namespace {

/// Asks each question several times in a real window, which goes on making frames while it waits.
class Interview {
 public:
  Interview(Window& window, Engines& engines, const SharedDataset& dataset, Report& report)
      : workspace(engines, Cloud(engines.preferred(), dataset, 0), 0, {.paint = {.interactive = true}}),
        app_(window, workspace, false),
        report_(report) {
    until_answered();
  }

  /// `undo` is not timed.
  void measure(const std::string& name, const std::function<void()>& ask, const std::function<void()>& undo) {
    std::vector<double> answered;
    std::vector<double> longest;
    for (int turn = 0; turn < 5; ++turn) {
      undo();
      until_answered();
      const Stopwatch watch;
      ask();
      longest.push_back(until_answered(watch));
      answered.push_back(watch.seconds());
    }
    if (!workspace.messages.error.empty()) throw Error(workspace.messages.error);
    const Cloud& cloud = workspace.viewer.cloud();
    report_.add({"questions", cloud.engine().device_name(), fmt::format("{}, {}D", name, cloud.dimensions()),
                 cloud.rows()},
                {summarise("until it is on screen", answered), summarise("the longest frame", longest)});
  }

  Workspace workspace;

 private:
  /// Returns the time of the longest frame. A summary may still be on its way.
  double until_answered(Stopwatch watch = {}) {
    double longest = 0;
    const auto is_question = [](const JobQueue::Job& task) { return task.kind != JobQueue::Kind::summary; };
    do {
      ++frames_;
      app_.frame({}, glm::dvec2(600 + frames_ % 50, 500));
      longest = std::max(longest, std::exchange(watch, {}).seconds());
    } while (std::ranges::any_of(workspace.questions.tasks().running(), is_question) ||
             workspace.viewer.painter().is_busy());
    return longest;
  }

  App app_;
  Report& report_;
  int frames_ = 0;
};

/// Counted by a plain loop over the file's values.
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

void ask_all(Interview& interview) {
  Questions& questions = interview.workspace.questions;
  const Viewer& viewer = interview.workspace.viewer;
  const auto revise = [&](const std::function<void(RowState&)>& change) {
    return [&questions, change] { questions.revise(change); };
  };

  interview.measure(
      "hover with a tooltip", [] {}, [] {});
  interview.measure("light the 100 nearest", revise([](RowState& inquiry) { inquiry.k = 100; }),
                    revise([](RowState& inquiry) { inquiry.k = 1; }));
  require_answer("the points lit", viewer.companions().size(), 99);
  questions.revise([](RowState& inquiry) { inquiry.k = 1; });
  interview.measure(
      "colour by a number", [&] { questions.color({"z"}); }, [&] { questions.color({}); });
  interview.measure(
      "colour by category",
      [&] {
        questions.color({"blue", ColorScale::categories});
      },
      [&] { questions.color({}); });
  interview.measure("hide a category", revise([](RowState& inquiry) { inquiry.hidden.set(0); }),
                    revise([](RowState& inquiry) { inquiry.hidden.reset(); }));
  require_answer("the rows kept", viewer.inquiry().kept.count,
                 viewer.cloud().rows() - viewer.inquiry().coloring->categories.front().count);
  questions.color({});

  interview.measure(
      "filter", [&] { questions.filter("red > 100 and red > green"); }, [&] { questions.filter(""); });
  require_answer("the filter", viewer.inquiry().kept.count,
                 rows_redder_than_green(*viewer.cloud().dataset()->table));
  const Enclosed everything{{{-9e3, -9e3}, {900, -9e3}, {9e3, 500}, {900, 9e3}, {-9e3, 9e3}},
                            Combine::replace};
  interview.measure(
      "lasso", [&] { questions.select(everything); },
      revise([](RowState& inquiry) { inquiry.selection.clear(); }));
  require_answer("the lasso", viewer.inquiry().selected.count, viewer.inquiry().kept.count);
}

}  // namespace

void questions(Backend backend, const Options& options, Report& report) {
  Engines engines(backend);
  std::optional<Window> window;
  try {
    window.emplace(glm::ivec2(1920, 1080));
  } catch (const NoDisplay& why) {
    return Report::skip("questions", why.what());
  }
  for (const Row rows : options.counts_or({backend == Backend::cuda ? Row{100'000'000} : 10'000'000})) {
    const SampleFile file("ply", rows);
    for (const LoadOptions& load : {LoadOptions{.axes = {"x", "y"}}, LoadOptions{}}) {
      Interview interview(*window, engines, Loading(file.path, load).take(), report);
      ask_all(interview);
      if (options.headline_only) break;
    }
  }
}

}  // namespace nearglow::bench
