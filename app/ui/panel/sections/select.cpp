#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/actions.h"
#include "app/workspace/format.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_statistics(const ColumnSummary& column) {
  const std::string lowest = format_statistic(column.lowest, column.info);
  const std::string highest = format_statistic(column.highest, column.info);
  constexpr std::size_t longest_range = 24;
  const bool fits = lowest.size() + highest.size() <= longest_range;
  fact(printable(column.name), fits ? lowest + " to " + highest : lowest);
  if (!fits) fact("    to", highest);
  // To the second, unless the times are closer together than that.
  double mean = column.mean;
  if (const auto& time = column.info.time;
      time && time->unit.seconds_at(column.highest.rounded - column.lowest.rounded) > 60)
    mean = time->unit.ticks_at(std::round(time->unit.seconds_at(mean)));
  fact("    mean", format_typed(mean, column.info).value_or(format_measure(mean)), theme::faint);
}

/// The commonest value and its share.
std::string values_text(const ColumnSummary& column, Row rows) {
  if (column.values.empty()) return column.missing < rows ? "many values" : "none";
  const auto& [value, count] = column.values.front();
  if (count == 1 && rows > 1) return counted(column.values.size(), "value");
  return fmt::format("{} ({:.3g}%)", printable(value),
                     100 * static_cast<double>(count) / static_cast<double>(rows));
}

void draw_column_summary(const ColumnSummary& column, Row rows) {
  column.values.empty() && column.numbers > 0 ? draw_statistics(column)
                                              : fact(printable(column.name), values_text(column, rows));
  if (column.missing > 0) fact("    missing", format_count(column.missing), theme::faint);
}

void draw_histogram(const RowState& rows) {
  const Coloring& coloring = *rows.coloring;
  if (!coloring.has_codes()) return;
  constexpr int codes_per_bar = 5;
  std::vector<Bar> bars;
  for (int first = 0; first < Coloring::last_code; first += codes_per_bar) {
    const Row count = std::reduce(&rows.counts.at(first), &rows.counts.at(first + codes_per_bar));
    bars.push_back(
        {static_cast<double>(count), visible_on_ground(rows.palette.at(first + codes_per_bar / 2))});
  }
  histogram(bars);
  const auto end = [&](double value) { return format_statistic({coloring.origin + value}, coloring.column); };
  fact(end(coloring.range.low), end(coloring.range.high), theme::faint);
}

void draw_breakdown(const RowState& rows) {
  constexpr std::size_t most_listed = 6;
  std::vector<Category> found = rows.coloring->categories;
  for (Category& category : found) {
    category.count = rows.counts.at(category.code);
  }
  std::erase_if(found, [](const Category& category) { return category.count == 0; });
  std::ranges::stable_sort(found, std::greater(), &Category::count);
  for (const Category& category : std::span(found).first(std::min(found.size(), most_listed))) {
    const double share = static_cast<double>(category.count) / static_cast<double>(rows.selected.count);
    share_bar(printable(category.label),
              fmt::format("{} ({:.3g}%)", format_count(category.count), 100 * share), share,
              visible_on_ground(rows.palette.at(category.code)));
  }
  if (found.size() > most_listed) paragraph(fmt::format("and {} more", found.size() - most_listed));
}

void draw_summary(const Workspace& workspace) {
  const RowState& rows = workspace.rows();
  const bool has_categories = rows.coloring && rows.coloring->scale == ColorScale::categories;
  if (rows.coloring) {
    paragraph(printable(rows.coloring->request.column), theme::text);
    has_categories ? draw_breakdown(rows) : draw_histogram(rows);
  }
  if (const Job* job = workspace.jobs.find(Job::Kind::summary); job != nullptr && job->watch.seconds() > 0.3)
    ImGui::ProgressBar(to_float(job->progress->fraction()));
  for (const ColumnSummary& column : workspace.summary.columns) {
    if (!has_categories || column.name != rows.coloring->request.column)
      draw_column_summary(column, rows.selected.count);
  }
}

std::string trimmed_name(const std::string& typed) {
  return split(typed, "").front();
}

void draw_name_box(Workspace& workspace, std::string& typed) {
  if (!text_field("##name", "Name it (Enter)", typed, workspace.ui.focus == Command::annotate)) return;
  if (const std::string name = trimmed_name(std::exchange(typed, "")); !name.empty())
    annotate(workspace, name);
}

void draw_annotation_controls(Workspace& workspace, const Annotation& annotation, Forms& forms) {
  const auto rename = [&](const std::string& name) {
    workspace.change_rows([&](RowState& rows) { rows.selection.rename(annotation.name, name); });
    forms.opened_annotation.clear();
  };
  ImGui::PushID(annotation.name.c_str());
  const bool is_entered = text_field("##rename", "Rename", forms.new_name);
  ImGui::PopID();
  if (is_entered && !trimmed_name(forms.new_name).empty()) return rename(trimmed_name(forms.new_name));
  const auto clicked = choice("annotation", std::array{"Select", "Add rows", "Remove"}, std::nullopt);
  if (clicked == 0)
    workspace.change_rows([&](RowState& rows) { rows.selection.change(*annotation.rows, Combine::replace); });
  if (clicked == 1) annotate(workspace, annotation.name);
  if (clicked == 2) rename("");
}

}  // namespace

void draw_select_section(Workspace& workspace) {
  Tool& tool = workspace.view.gestures.tool;
  if (const auto chosen =
          choice("tool", std::array{"Move", "Lasso", "Box", "Section"}, static_cast<std::size_t>(tool))) {
    tool = static_cast<Tool>(*chosen);
    if (tool == Tool::section) begin_section(workspace);
  }
  if (tool == Tool::lasso || tool == Tool::box)
    paragraph("Shift adds, Ctrl subtracts, and the right button pans.");
  const RowState& rows = workspace.rows();
  if (!rows.selection.can_undo() && !rows.selection.can_redo() && !rows.selection.rows()) return;
  if (const auto clicked = choice("selection", std::array{"Invert", "Undo", "Redo"}, std::nullopt))
    workspace.handle(std::array{Command::invert_selection, Command::undo, Command::redo}.at(*clicked));
}

void draw_selection_section(Workspace& workspace, Forms& forms) {
  const RowState& rows = workspace.rows();
  fact("Selected", format_share(rows.selected.count, workspace.cloud().info().rows), theme::glow);
  if (rows.selected.rows) draw_name_box(workspace, forms.name);
  const auto clicked = choice("selected", std::array{"Alone", "Export", "Clear"},
                              rows.shows_selection_only ? std::optional<std::size_t>(0) : std::nullopt);
  if (clicked == 2) workspace.change_rows([](RowState& next) { next.selection.clear(); });
  if (clicked && *clicked < 2)
    workspace.handle(*clicked == 0 ? Command::selection_only : Command::export_rows);
  if (rows.selected.rows) draw_summary(workspace);
}

void draw_annotations_section(Workspace& workspace, Forms& forms) {
  // A copy, which outlasts the changes that its controls make.
  const SharedAnnotations annotations = workspace.cloud().annotations();
  int line = 0;
  for (const Annotation& annotation : annotations->list()) {
    const bool is_open = annotation.name == forms.opened_annotation;
    if (list_item(--line, printable(annotation.name), theme::text, format_count(annotation.count), is_open)) {
      forms.opened_annotation = is_open ? "" : annotation.name;
      forms.new_name = annotation.name;
    }
    if (is_open) draw_annotation_controls(workspace, annotation, forms);
  }
  if (workspace.rows().selected.rows && choice("unname", std::array{"Unname the selection"}, std::nullopt))
    annotate(workspace, "");
  const std::string column = workspace.cloud().annotation_column();
  if (column != "annotation") paragraph("They are in the column " + column + ", since the file has its own.");
  const auto clicked =
      choice("annotations",
             std::array{"Colour by them", workspace.has_unsaved_annotations() ? "Save them" : "Saved"},
             std::nullopt);
  if (clicked == 0) color(workspace, {column});
  if (clicked == 1) workspace.handle(Command::save);
}

}  // namespace nearglow
