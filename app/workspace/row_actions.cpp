#include "app/workspace/actions.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/sharded_table.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// Starts a job that reads the points' records.
void start_job(Workspace& workspace, Job::Kind kind, const std::string& title,
               const std::function<Job::Finish(const Records&, Progress&)>& work) {
  if (kind != Job::Kind::summary) {
    workspace.messages.error.clear();
    // Pause a scene: the result is valid only for the current positions.
    if (workspace.scene_moves()) workspace.view.paused = true;
  }
  workspace.messages.attempt([&] {
    const RecordsForJob records = workspace.records_for_job();
    workspace.jobs.start(kind, title,
                         [work, records](Progress& progress) { return work(records(progress), progress); });
  });
}

void set_coloring(Workspace& workspace, const std::shared_ptr<const Coloring>& coloring) {
  workspace.change_rows([&](RowState& rows) {
    const std::shared_ptr<const Coloring> before = std::exchange(rows.coloring, coloring);
    const std::bitset<256> hidden = std::exchange(rows.hidden, {});
    rows.highlighted.reset();
    if (!before || !coloring) return;
    if ((before->scale == ColorScale::categories) != (coloring->scale == ColorScale::categories))
      rows.overlap.reset();
    if (before->request.column != coloring->request.column) return;
    for (const Category& category : before->categories) {
      const auto same = std::ranges::find(coloring->categories, name_of(category), name_of);
      if (same != coloring->categories.end()) rows.hidden[same->code] = hidden[category.code];
    }
  });
}

/// Says which names have lost rows, if any.
std::string note_on_replaced(const Annotations& before, const Annotations& after) {
  std::vector<std::string> losses;
  for (const Annotation& annotation : before.list()) {
    const Annotation* now = after.find(annotation.name);
    const Row left = now != nullptr ? now->count : 0;
    if (left < annotation.count)
      losses.push_back(fmt::format("{}{} of {}", left == 0 ? "all " : "",
                                   format_count(annotation.count - left), annotation.name));
  }
  return losses.empty() ? "" : ". That replaced " + listed(losses) + ". Z undoes it";
}

}  // namespace

void color(Workspace& workspace, const ColorRequest& request) {
  workspace.change_rows([&](RowState& rows) { rows.requested_column = request.column; });
  if (request.column.empty()) {
    workspace.jobs.cancel(Job::Kind::color);
    return set_coloring(workspace, nullptr);
  }
  start_job(
      workspace, Job::Kind::color, "Colouring by " + request.column,
      [&workspace, request, source = workspace.cloud().source()](const Records& records, Progress& progress) {
        const auto coloring = std::make_shared<const Coloring>(
            color_by(*records.table, request, ProgressRange(progress),
                     std::bind_front(&SourceInfo::colors_of, &source->info())));
        return [&workspace, coloring] { set_coloring(workspace, coloring); };
      });
}

void color_next(Workspace& workspace, int step) {
  const RowState& rows = workspace.rows();
  const std::string& current =
      rows.requested_column.empty() && rows.coloring ? rows.coloring->request.column : rows.requested_column;
  // One place past the last column stands for none.
  const SourceInfo& source = workspace.cloud().info();
  std::vector<std::string> names;
  for (std::size_t column = 0; column < source.columns.size(); ++column) {
    if (!source.column_info(column).is_on_request) names.push_back(source.columns[column]);
  }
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
  if (!workspace.rows().matched) return;
  workspace.change_rows([&](RowState& rows) {
    TextSearch& found = rows.search;
    const RowSet& matches = *rows.matched;
    const Row end = matches.rows();
    Row row = matches.next(found.match ? *found.match + 1 : 0, end);
    found.number = found.match && row < end ? std::min(found.number + 1, found.count) : 1;
    if (row == end) row = matches.next(0, end);
    found.match = row;
    workspace.view.centre_on(workspace.cloud().points().position_of(row));
  });
}

void toggle_pin(Workspace& workspace, Row row) {
  const std::size_t before = workspace.rows().pin_count();
  workspace.change_rows([&](RowState& rows) { rows.toggle_pin(row); });
  if (before == RowState::most_pins && workspace.rows().pin_count() == before)
    workspace.messages.notice = "Removed the oldest pin: there can be " + counted(before, "pin");
}

void select(Workspace& workspace, const Enclosed& gesture) {
  workspace.change_rows([&](RowState& rows) {
    const Polygon polygon(gesture.corners_px);
    RowSet inside = workspace.cloud().points().select(Lasso{workspace.view.projection(), polygon.outline()});
    if (rows.on_show().rows) inside.intersect(*rows.on_show().rows);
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

void select_category(Workspace& workspace, std::uint8_t code, Combine combine) {
  workspace.change_rows([&](RowState& rows) {
    RowSet members = rows.coloring->rows_with(std::bitset<256>().set(code));
    members.intersect(rows.pickable(workspace.cloud()));
    rows.selection.change(std::move(members), combine);
  });
}

void annotate(Workspace& workspace, const std::string& name) {
  const CountedRows selected = workspace.rows().selected;
  if (selected.count == 0) return;
  const SharedAnnotations before = workspace.cloud().annotations();
  workspace.change_rows([&](RowState& rows) { rows.selection.annotate(*selected.rows, name); });
  if (workspace.rows().selected.rows) return;
  const std::string rows = counted(selected.count, "row");
  workspace.messages.notice = name.empty() ? "Took the names from " + rows : "Named " + rows + ": " + name;
  if (before && !name.empty())
    workspace.messages.notice += note_on_replaced(*before, *workspace.cloud().annotations());
  const SourceInfo& source = workspace.cloud().info();
  const bool has_no_colors = !workspace.rows().coloring && !source.has_colors() && source.dimensions() == 2;
  if (has_no_colors && !source.is_generated()) color(workspace, {workspace.cloud().annotation_column()});
}

void follow_annotations(Workspace& workspace) {
  const std::string column = workspace.cloud().annotation_column();
  const RowState rows = workspace.rows();
  workspace.summary = {};
  workspace.jobs.cancel(Job::Kind::summary);
  const bool is_colored = rows.coloring && rows.coloring->request.column == column;
  if (rows.requested_column.empty() ? is_colored : rows.requested_column == column)
    color(workspace, {column});
  if (filter_reads(rows.where, workspace.cloud(), column)) filter(workspace, rows.where);
}

void update_summary(Workspace& workspace) {
  const SourceInfo& source = workspace.cloud().info();
  const SharedRows selected =
      workspace.is_playing() || workspace.has_new_points() ? nullptr : workspace.rows().selected.rows;
  const std::pair wanted(
      selected, selected ? workspace.rows().shown_columns(workspace.cloud()) : std::vector<std::size_t>());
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
  protect_sources(workspace.cloud(), path);
  require_writable(path);
}

void export_to(Workspace& workspace, const std::string& path, ExportOptions options) {
  if (!workspace.messages.attempt([&] { check_export(workspace, path); })) return;
  const CountedRows chosen = rows_to_export(workspace);
  // Where no session can be saved, an export of all annotated rows is what keeps them.
  const SharedAnnotations annotations = workspace.cloud().annotations();
  const auto is_exported = [&](const Annotation& annotation) {
    if (annotation.absent || !chosen.rows) return !annotation.absent;
    RowSet rest = *annotation.rows;
    rest.subtract(*chosen.rows);
    return rest.count() == 0;
  };
  const bool has_annotations = annotations && !why_no_session(workspace.cloud()).empty() &&
                               std::ranges::all_of(annotations->list(), is_exported);
  options.requested = record_columns(workspace.cloud(), workspace.rows());
  const auto work = [&workspace, path, options, chosen, has_annotations, annotations,
                     document = workspace.document](const Records& records, Progress& progress) {
    const SharedRows rows = chosen.rows ? chosen.rows : std::make_shared<RowSet>(all_rows_of(*records.table));
    const Exported exported = export_rows(records, *rows, path, options, progress);
    return [&workspace, exported, has_annotations, document, annotations,
            path = std::filesystem::absolute(path).string()] {
      workspace.messages.report_saved({path, exported.rows});
      for (const std::string& note : exported.notes) {
        workspace.messages.log(note);
      }
      workspace.messages.notes = exported.notes;
      if (has_annotations && exported.notes.empty()) document->saved_annotations = annotations;
    };
  };
  start_job(workspace, Job::Kind::save, "Saving " + path, work);
}

}  // namespace nearglow
