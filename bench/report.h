#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/positions.h"

namespace nearglow::bench {

/// One of the implementations being compared.
struct Contender {
  std::string name;
  std::function<void()> run;              ///< Timed.
  std::function<void()> prepare = [] {};  ///< Called before each run, and not timed.
};

struct Timing {
  std::string name;
  double median_seconds;
  double p99_seconds;
};

Timing summarise(std::string name, std::vector<double> seconds);

/// Interleaves the contenders' runs, so that a change in clock speed or load affects them all equally.
std::vector<Timing> time_all(const std::vector<Contender>& contenders, double seconds_each = 0.25,
                             int turns = 5);

/// Describes what was timed.
struct Workload {
  std::string work;  ///< Such as "argmin".
  std::string device;
  std::string data;  ///< Such as "2D float32".
  Row points = 0;
  double bytes = 0;  ///< Bytes read per run, or 0 if GB/s does not apply.
};

/// Prints results as they come: as a table, or as one JSON object per line.
class Report {
 public:
  explicit Report(bool json) : json_(json) {}

  /// The first timing is nearglow's, and the others are also given as multiples of it.
  void add(const Workload& workload, const std::vector<Timing>& timings);

  /// A figure that is not a time, for the workload that was added last.
  void add_figure(const Workload& workload, const std::string& name, double value,
                  const std::string& unit) const;

  /// Reports a skipped benchmark on standard error.
  static void skip(const std::string& what, const std::string& why);

 private:
  bool json_;
  std::string heading_;
};

/// Throws if a contender's answer is wrong, since its time would then mean nothing.
void require_answer(const std::string& contender, std::uint64_t answer, std::uint64_t expected);

/// A contender whose answer is checked on every run.
template <class Find>
Contender checked(const std::string& name, std::uint64_t expected, Find find) {
  return {name, [=] { require_answer(name, find(), expected); }};
}

}  // namespace nearglow::bench
