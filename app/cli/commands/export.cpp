#include <fmt/core.h>

#include <future>

#include "app/cli/commands/commands.h"
#include "app/cli/progress_line.h"
#include "app/cli/terminal.h"
#include "app/workspace/records.h"
#include "core/text.h"
#include "dataset/filter.h"
#include "io/export/export.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// A file's rows need no engine.
Records open_records(const Options& options, Engines& engines) {
  const Source source = open_source(options);
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) return (*dataset)->records();
  return records_of(Cloud(engines.preferred(), source, options.scene_seconds));
}

}  // namespace

void run_export(const Options& options, Engines& engines) {
  export_format_of(options.output);
  if (options.file) protect_source(*options.file, options.output);
  const Records records = open_records(options, engines);

  Progress unwatched;
  RowSet rows = options.polygon.empty() ? RowSet::all_of(records.table->rows())
                                        : rows_within(records, options.polygon, ProgressRange(unwatched));
  if (const SharedRows passed = rows_passing(options.asked.where, *records.table, ProgressRange(unwatched)))
    rows.intersect(*passed);

  Progress progress;
  std::future<void> writing = std::async(
      std::launch::async, [&] { export_rows(records, rows, options.output, {options.verbatim}, progress); });
  for (ProgressLine line("writing");
       writing.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready;) {
    if (options.output != "-") line.show(progress.fraction());
  }
  writing.get();
  if (options.output != "-")
    tell_user(fmt::format("saved {} of {} to {}", format_count(rows.count()), counted(rows.rows(), "row"),
                          options.output));
}

}  // namespace nearglow
