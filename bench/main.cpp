#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/ui/window.h"
#include "bench/benchmarks.h"
#include "core/error.h"
#include "core/text.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"

namespace nearglow::bench {
namespace {

struct Request {
  std::vector<std::string> works{"argmin",    "tiles",  "neighbours", "awkward",      "frames",  "playback",
                                 "questions", "survey", "loading",    "trajectories", "exports", "scaling"};
  std::vector<std::string> backends{"cuda", "cpu"};
  Options options;
  bool json = false;
};

void run_work(const std::string& work, Engine& engine, const Options& options, Report& report) {
  if (work == "neighbours") neighbours(engine, options, report);
  if (work == "awkward") awkward_neighbours(engine, options, report);
  if (work == "frames") frames(engine.backend(), options, report);
  if (work == "playback") playback(engine.backend(), options, report);
  if (work == "questions") questions(engine.backend(), options, report);
  if (work == "survey") survey(engine.backend(), options, report);
  if (engine.backend() == Backend::cpu) {
    if (work == "argmin") cpu_argmin(engine, options, report);
    if (work == "tiles") cpu_tiles(engine, options, report);
    if (work == "loading") loading(engine, options, report);
    if (work == "trajectories") trajectories(engine, options, report);
    if (work == "exports") exports(engine, options, report);
    if (work == "scaling") scaling(engine, report);
  } else if constexpr (has_cuda) {
    if (work == "argmin") cuda_argmin(engine, options, report);
    if (work == "tiles") cuda_tiles(engine, options, report);
  }
}

void run(const Request& request) {
  Report report(request.json);
  for (const std::string& backend : request.backends) {
    std::unique_ptr<Engine> engine;
    try {
      engine = backend == "cuda" ? make_cuda_engine() : make_cpu_engine();
    } catch (const Error& error) {
      if (request.backends.size() == 1) throw;
      Report::skip("the CUDA engine", error.what());
      continue;
    }
    for (const std::string& work : request.works) {
      try {
        run_work(work, *engine, request.options, report);
      } catch (const NoDisplay& why) {
        Report::skip(work, why.what());
      }
    }
  }
}

int parse_and_run(int argc, char** argv) {
  Request request;
  std::vector<std::string> counts;
  CLI::App app("Times nearglow against baselines, and checks every answer.");
  app.add_option("work", request.works, "What to time (default: all)")->check(CLI::IsMember(request.works));
  app.add_option("--backend", request.backends, "Only this engine")
      ->expected(1)
      ->check(CLI::IsMember(request.backends));
  app.add_option("--points", counts, "Counts, such as 1M,2.5M")->delimiter(',')->allow_extra_args(false);
  app.add_option("--scenes", request.options.scenes, "Only the frames of these")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--file", request.options.file, "The survey's file, which is written if there is none");
  const CLI::AsSizeValue size(/*kb_is_1000=*/true);
  app.add_option("--memory", request.options.budgets.host_bytes, "The survey's budget")->transform(size);
  app.add_option("--gpu-memory", request.options.budgets.gpu_bytes, "The same on the GPU")->transform(size);
  app.add_flag("--headline", request.options.headline_only, "Only 2D float32 points, and no cold disk");
  app.add_flag("--json", request.json, "One JSON object per line");
  CLI11_PARSE(app, argc, argv);

  for (const std::string& text : counts) {
    const Row count = parse_count(text).value_or(0);
    if (count == 0) throw UsageError("--points: \"" + printable(text) + "\" is not a count");
    request.options.counts.push_back(count);
  }
  run(request);
  return 0;
}

}  // namespace
}  // namespace nearglow::bench

int main(int argc, char** argv) {
  try {
    return nearglow::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "nearglow_bench: %s\n", error.what());
    return 1;
  }
}
