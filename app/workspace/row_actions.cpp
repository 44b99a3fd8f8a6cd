#include "app/workspace/actions.h"

#include <filesystem>

#include "dataset/filter.h"
#include "io/file_source.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// Starts a job that reads the points' records.
void start_job(Workspace& workspace, Job::Kind kind, const std::string& title,
               const std::function<Job::Finish(const Records&, Progress&)>& work) {
  if (kind != Job::Kind::summary) {
    workspace.messages.error.clear();
    // Pause a scene: the result is valid only for the current positions.
    if (workspace.points_move()) workspace.view.paused = true;
  }
  workspace.messages.attempt([&] {
    const RecordsForJob records = workspace.records_for_job();
    workspace.jobs.start(kind, title,
                         [work, records](Progress& progress) { return work(records(progress), progress); });
  });
}

void set_coloring(Workspace& workspace, const std::shared_ptr<const Coloring>& coloring) {
  workspace.change_rows([&](RowState& rows) {
    rows.coloring = coloring;
    rows.hidden.reset();
  });
}

}  // namespace

void color(Workspace& workspace, const ColorRequest& request) {
  workspace.change_rows([&](RowState& rows) { rows.requested_column = request.column; });
  if (request.column.empty()) {
    workspace.jobs.cancel(Job::Kind::color);
    return set_coloring(workspace, nullptr);
  }
  start_job(workspace, Job::Kind::color, "Colouring by " + request.column,
            [&workspace, request](const Records& records, Progress& progress) {
              const auto coloring = std::make_shared<const Coloring>(
                  color_by(*records.table, request, ProgressRange(progress)));
              return [&workspace, coloring] { set_coloring(workspace, coloring); };
            });
}

void color_next(Workspace& workspace, int step) {
  const RowState& rows = workspace.rows();
  const std::string& current =
      rows.requested_column.empty() && rows.coloring ? rows.coloring->request.column : rows.requested_column;
  // One place past the last column stands for none.
  const std::vector<std::string>& names = workspace.cloud().info().columns;
  const std::ptrdiff_t places = std::ssize(names) + 1;
  const std::ptrdiff_t next = (std::ranges::find(names, current) - names.begin() + step + places) % places;
  color(workspace, {next < std::ssize(names) ? names[next] : ""});
}

bool filter(Workspace& workspace, const std::string& where) {
  // Parsing needs only the columns, and does not wait for the job, so that the user can go on typing.
  workspace.messages.filter_error.reset();
  const bool parsed = workspace.messages.attempt([&] {
    try {
      if (!is_blank_filter(where))
        parse_condition(where, *workspace.cloud().records(/*most_copied=*/1024).table);
    } catch (const FilterSyntaxError& error) {
      workspace.messages.filter_error = error;
    }
  });
  if (!parsed || workspace.messages.filter_error) return false;
  start_job(workspace, Job::Kind::filter, "Filtering",
            [&workspace, where](const Records& records, Progress& progress) {
              return
                  [&workspace, where, passed = rows_passing(where, *records.table, ProgressRange(progress))] {
                    workspace.change_rows([&](RowState& rows) {
                      rows.where = passed ? where : "";
                      rows.passed = passed;
                    });
                  };
            });
  return true;
}

void search(Workspace& workspace, const std::string& text) {
  if (workspace.rows().search.found && text == workspace.rows().search.text) return next_match(workspace);
  workspace.change_rows([](RowState& rows) { rows.search = {}; });
  if (text.empty()) return workspace.jobs.cancel(Job::Kind::search);
  start_job(workspace, Job::Kind::search, "Searching",
            [&workspace, text](const Records& records, Progress& progress) {
              const auto found = std::make_shared<const RowSet>(
                  rows_containing(*records.table, text, ProgressRange(progress)));
              return [&workspace, text, found] {
                workspace.change_rows([&](RowState& rows) { rows.search = {text, found}; });
                next_match(workspace);
              };
            });
}

void next_match(Workspace& workspace) {
  if (!workspace.rows().search.found) return;
  workspace.change_rows([&](RowState& rows) {
    TextSearch& found = rows.search;
    const RowSet matches = rows.count_matches(workspace.cloud());
    const Row end = matches.rows();
    Row row = matches.next(found.match ? *found.match + 1 : 0, end);
    found.number = found.match && row < end ? std::min(found.number + 1, found.count) : 1;
    if (row == end) row = matches.next(0, end);
    found.match = row < end ? std::optional(row) : std::nullopt;
    if (row < end) workspace.view.centre_on(workspace.cloud().points().position_of(row));
  });
}

void toggle_pin(Workspace& workspace, Row row) {
  const std::size_t before = workspace.rows().pins.size();
  workspace.change_rows([&](RowState& rows) { rows.toggle_pin(row); });
  if (before == RowState::most_pins && workspace.rows().pins.size() == before)
    workspace.messages.notice = "Removed the oldest pin: there can be " + counted(before, "pin");
}

void select(Workspace& workspace, const Enclosed& gesture) {
  workspace.change_rows([&](RowState& rows) {
    const Polygon polygon(gesture.corners_px);
    RowSet inside = workspace.cloud().points().select({workspace.view.projection(), polygon.outline()});
    if (rows.kept.rows) inside.intersect(*rows.kept.rows);
    rows.selection.change(std::move(inside), gesture.combine);
  });
}

void select_all(Workspace& workspace, const SharedRows& left_out) {
  workspace.change_rows([&](RowState& rows) {
    RowSet all = rows.pickable(workspace.cloud());
    if (left_out) all.subtract(*left_out);
    rows.selection.change(std::move(all), Combine::replace);
  });
}

void update_summary(Workspace& workspace) {
  const SourceInfo& source = workspace.cloud().info();
  const SharedRows& selected = workspace.rows().selected.rows;
  const std::pair wanted(selected,
                         selected ? workspace.rows().shown_columns(source) : std::vector<std::size_t>());
  if (wanted == workspace.summary.rows_and_columns) return;
  workspace.summary = {wanted};
  workspace.jobs.cancel(Job::Kind::summary);
  // Points with no table must first be copied from the engine, and a scene stands still meanwhile.
  constexpr Row most_copied = 100'000'000;
  if (!selected || source.is_on_device() || (!source.records.table && source.rows > most_copied)) return;
  start_job(workspace, Job::Kind::summary, "Summarising",
            [&workspace, wanted](const Records& records, Progress& progress) {
              return [&workspace, columns = summarise_rows(*records.table, wanted.second, *wanted.first,
                                                           ProgressRange(progress))] {
                workspace.summary.columns = columns;
              };
            });
}

CountedRows rows_to_export(const Workspace& workspace) {
  const RowState& rows = workspace.rows();
  if (rows.selected.rows) return rows.selected;
  return rows.kept.rows ? rows.kept : CountedRows{nullptr, workspace.cloud().info().rows};
}

void check_export(const Workspace& workspace, const std::string& path) {
  if (path == "-") throw Error("the window exports to a file, not to standard output");
  export_format_of(path);
  if (workspace.cloud().info().is_file()) protect_source(workspace.cloud().info().path, path);
  if (const auto* file = workspace.cloud().as<FileSource>(); file != nullptr && file->options.distance_to)
    protect_source(*file->options.distance_to, path);
  require_writable(path);
}

void export_to(Workspace& workspace, const std::string& path, const ExportOptions& options) {
  if (!workspace.messages.attempt([&] { check_export(workspace, path); })) return;
  const auto work = [&workspace, path, options, chosen = rows_to_export(workspace)](const Records& records,
                                                                                    Progress& progress) {
    const SharedRows rows =
        chosen.rows ? chosen.rows : std::make_shared<RowSet>(RowSet::all_of(chosen.count));
    export_rows(records, *rows, path, options, progress);
    return [&workspace, saved = Messages::Saved{std::filesystem::absolute(path).string(), chosen.count}] {
      workspace.messages.report_saved(saved);
    };
  };
  start_job(workspace, Job::Kind::save, "Saving " + path, work);
}

}  // namespace nearglow
