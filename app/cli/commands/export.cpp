#include <fmt/core.h>

#include "app/cli/commands/commands.h"
#include "core/text.h"
#include "dataset/filter.h"
#include "io/export/export.h"
#include "io/output_file.h"

namespace nearglow {

void run_export(const Options& options, Workspace& workspace) {
  export_format_of(options.output);
  if (options.source.file) protect_source(*options.source.file, options.output);
  if (options.source.load.distance_to) protect_source(*options.source.load.distance_to, options.output);
  const SharedSource source = read_source(workspace, options.source);
  tell_idle_flags(options, source->info());
  // A source with a table needs no engine.
  const Records records =
      source->info().records.table
          ? source->info().records
          : Cloud(workspace.engines.preferred(), source, options.view.scene_seconds).records();

  Progress unwatched;
  RowSet rows = options.polygon.empty() ? RowSet::all_of(records.table->rows())
                                        : rows_within(records, options.polygon, ProgressRange(unwatched));
  if (const SharedRows passed =
          rows_passing(options.view.rows.where, *records.table, ProgressRange(unwatched)))
    rows.intersect(*passed);

  Exported exported;
  const auto write = [&](Progress& progress) {
    exported = export_rows(records, rows, options.output, {options.verbatim}, progress);
    return [] {};
  };
  if (options.output == "-") return write(unwatched)();
  JobQueue jobs;  // The job borrows this function's variables, so it must end before they do.
  jobs.start(Job::Kind::save, "", write);
  finish_jobs(jobs);
  tell_user(fmt::format("saved {} of {} to {}", format_count(exported.rows), counted(rows.rows(), "row"),
                        options.output));
  std::ranges::for_each(exported.notes, tell_user);
}

}  // namespace nearglow
