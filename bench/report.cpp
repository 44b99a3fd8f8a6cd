#include "bench/report.h"

#include <fmt/core.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow::bench {
namespace {

double time_once(const Contender& contender) {
  contender.prepare();
  const Stopwatch watch;
  contender.run();
  return watch.seconds();
}

}  // namespace

Timing summarise(std::string name, std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  return {std::move(name), seconds[seconds.size() / 2], seconds[seconds.size() * 99 / 100]};
}

std::vector<Timing> time_all(const std::vector<Contender>& contenders, double seconds_each, int turns) {
  constexpr int most_runs_a_turn = 500;
  std::vector<std::vector<double>> seconds(contenders.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      // The first run of a turn is a discarded warm-up, unless it alone uses up the turn's time.
      double spent = time_once(contenders[i]);
      if (spent >= seconds_each / turns) seconds[i].push_back(spent);
      for (int run = 0; run < most_runs_a_turn && spent < seconds_each / turns; ++run) {
        spent += seconds[i].emplace_back(time_once(contenders[i]));
      }
    }
  }
  std::vector<Timing> timings;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    timings.push_back(summarise(contenders[i].name, std::move(seconds[i])));
  }
  return timings;
}

void Report::add(const Workload& workload, const std::vector<Timing>& timings) {
  const std::string heading = fmt::format("{} on {}", workload.work, workload.device);
  constexpr std::string_view columns = "{:<34} {:>13}  {:<28} {:>9} {:>9} {:>7} {:>10}\n";
  if (!json_ && heading != std::exchange(heading_, heading)) {
    fmt::print("\n{}\n", heading);
    fmt::print(columns, "data", "points", "contender", "median", "99%", "GB/s", "time ratio");
  }
  for (const Timing& timing : timings) {
    const double rate = workload.bytes / timing.median_seconds / 1e9;
    const double ratio = timing.median_seconds / timings.front().median_seconds;
    if (json_) {
      const nlohmann::ordered_json line{{"work", workload.work},
                                        {"device", workload.device},
                                        {"data", workload.data},
                                        {"points", workload.points},
                                        {"contender", timing.name},
                                        {"median_seconds", timing.median_seconds},
                                        {"p99_seconds", timing.p99_seconds},
                                        {"gb_per_second", rate > 0 ? nlohmann::ordered_json(rate) : nullptr},
                                        {"time_ratio", ratio}};
      fmt::print("{}\n", line.dump());
    } else {
      const bool first = &timing == &timings.front();
      fmt::print(columns, first ? workload.data : "", first ? format_count(workload.points) : "", timing.name,
                 format_seconds(timing.median_seconds), format_seconds(timing.p99_seconds),
                 rate > 0 ? fmt::format("{:.1f}", rate) : "", fmt::format("{:.2f}", ratio));
    }
  }
  std::fflush(stdout);
}

void Report::add_figure(const Workload& workload, const std::string& name, double value,
                        const std::string& unit) const {
  if (!json_) return fmt::print("{:<50}{:<28} {:>9.4g} {}\n", "", name, value, unit);
  const nlohmann::ordered_json line{{"work", workload.work}, {"device", workload.device},
                                    {"data", workload.data}, {"points", workload.points},
                                    {"figure", name},        {"value", value},
                                    {"unit", unit}};
  fmt::print("{}\n", line.dump());
}

void Report::skip(const std::string& what, const std::string& why) {
  fmt::print(stderr, "skipped {}: {}\n", what, why);
}

void require_answer(const std::string& contender, std::uint64_t answer, std::uint64_t expected) {
  if (answer != expected)
    throw Error(fmt::format("{} gave {}, but the right answer is {}", contender, answer, expected));
}

}  // namespace nearglow::bench
