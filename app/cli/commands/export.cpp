#include <fmt/core.h>

#include "app/cli/commands/commands.h"
#include "core/text.h"
#include "dataset/filter.h"
#include "dataset/sharded_table.h"
#include "io/export/export.h"
#include "io/output_file.h"

namespace nearglow {

void run_export(const Options& options, Workspace& workspace) {
  export_format_of(options.output);
  if (options.source.file) protect_source(*options.source.file, options.output);
  if (options.source.load.distance_to) protect_source(*options.source.load.distance_to, options.output);
  const Loaded loaded = read_source(workspace, options);
  const SourceInfo& info = loaded.source->info();
  tell_idle_flags(options, info);

  // The CPU borrows a file's positions, where a GPU would have to start and copy them.
  Cloud cloud(info.is_generated() ? workspace.engines.preferred() : workspace.engines.get(Backend::cpu),
              loaded.source, options.view.scene_seconds);
  const Records source_records = cloud.source_records();
  const RowState state = resolve(without_looks(loaded.rows), cloud, tell_user, source_records);
  const Records records = with_annotations(source_records, cloud.annotations());
  Progress unwatched;
  RowSet rows = options.polygon.empty() ? all_rows_of(*records.table)
                                        : rows_within(records, options.polygon, ProgressRange(unwatched));
  if (state.on_show().rows) rows.intersect(*state.on_show().rows);
  if (loaded.rows.shows_selection_only && !state.selected.rows) rows.subtract(rows);

  const ExportOptions choices{options.verbatim, record_columns(cloud, state, loaded.rows.color.column)};
  Exported exported;
  const auto write = [&](Progress& progress) {
    exported = export_rows(records, rows, options.output, choices, progress);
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
