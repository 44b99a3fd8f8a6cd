#include <fmt/format.h>

#include "app/workspace/view_spec.h"
#include "bench/benchmarks.h"
#include "bench/memory.h"
#include "bench/sample_files.h"
#include "io/export/export.h"

namespace nearglow::bench {
namespace {

/// Prepares some work of a size, and returns what is to be timed.
using SizedWork = std::function<std::function<void()>(std::size_t size)>;

std::shared_ptr<const Dataset> table_of(const std::string& format, Row rows, std::size_t columns) {
  Progress unwatched;
  return std::make_shared<const Dataset>(
      load_dataset(format, {.axes = {"0", "1"}}, unwatched, wide_table(format, rows, columns)));
}

void compare_tenfold(const Workload& workload, std::size_t size, const char* unit, const SizedWork& work,
                     Report& report) {
  const std::vector<Contender> contenders{{fmt::format("{} {}", size, unit), work(size)},
                                          {fmt::format("{} {}", 10 * size, unit), work(10 * size)}};
  report.add(workload, time_all(contenders, 0.8));
  for (const Contender& contender : contenders) {
    if (const auto peak = peak_bytes_of(contender.run))
      report.add_figure(workload, "peak memory, " + contender.name, *peak / 1e6, "MB");
  }
}

SizedWork exporting(const std::string& from, const std::string& to, Row rows) {
  return [=](std::size_t columns) {
    return [rows, dataset = table_of(from, rows, columns), file = std::make_shared<TemporaryFile>(to)] {
      Progress unwatched;
      export_rows(dataset->records(), RowSet::all_of(rows), file->path, {}, unwatched);
    };
  };
}

/// A filter for every seventh row, up to a number of them.
SizedWork filtering_by_list(Row rows) {
  return [rows, dataset = table_of("npy", rows, 2)](std::size_t items) {
    std::vector<Row> listed(items);
    std::ranges::generate(listed, [next = Row{0}]() mutable { return 7 * next++; });
    return [=, where = fmt::format("row in ({})", fmt::join(listed, ","))] {
      Progress unwatched;
      require_answer("the filter", rows_passing(where, *dataset->table, ProgressRange(unwatched))->count(),
                     std::min<Row>(items, divide_up(rows, 7)));
    };
  };
}

}  // namespace

void scaling(Engine& engine, Report& report) {
  constexpr Row wide_rows = 40'000;
  const auto workload = [&](const std::string& data, Row rows) {
    return Workload{"scaling", engine.device_name(), data, rows};
  };
  for (const auto& [from, to] : {std::pair<std::string, std::string>("csv", "csv"),
                                 {"csv", "ply"},
                                 {"csv", "parquet"},
                                 {"npy", "parquet"}}) {
    if (to != "parquet" || has_arrow)
      compare_tenfold(workload(fmt::format("export {} to {}", from, to), wide_rows), 80, "columns",
                      exporting(from, to, wide_rows), report);
  }
  constexpr Row long_rows = 10'000'000;
  compare_tenfold(workload("filter with in (...)", long_rows), 1000, "items", filtering_by_list(long_rows),
                  report);
}

}  // namespace nearglow::bench
