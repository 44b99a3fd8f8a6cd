#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/file_browser.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/format.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

std::string share_text(Row count, const Cloud& cloud) {
  return fmt::format("{} of {}", format_count(count), format_count(cloud.info().rows));
}

void draw_search(Workspace& workspace, Forms& forms) {
  if (workspace.ui.focus == Command::find) forms.search.clear();
  if (text_field("##search", "Find text in any column", forms.search, workspace.ui.focus == Command::find)) {
    search(workspace, forms.search);
    forms.awaits_search = !forms.search.empty();
    if (forms.awaits_search) ImGuiHost::keep_keyboard();
  }
  const TextSearch& matches = workspace.rows().search;
  // The box keeps the keyboard until there is a match, so that text with none can be corrected.
  if (workspace.jobs.find(Job::Kind::search) == nullptr && std::exchange(forms.awaits_search, false) &&
      ImGui::IsItemActive() && matches.count > 0 && matches.text == forms.search)
    ImGuiHost::release_keyboard();
  if (!matches.found) return;
  if (matches.count == 0) return paragraph("No point on show has that text.", theme::alarm);
  fact("Match", fmt::format("{} of {}", format_count(matches.number), format_count(matches.count)),
       theme::glow);
  if (const auto clicked = choice("match", std::array{"Next", "Pin", "Done"}, std::nullopt)) {
    if (*clicked == 2) return search(workspace, "");
    workspace.handle(*clicked == 0 ? Command::next_match : Command::pin);
  }
}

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

/// Throws an Error if the path will not do.
void export_or_ask(Workspace& workspace, Forms& forms, const std::string& path) {
  check_export(workspace, path);
  std::error_code ignored;
  workspace.ui.asks_to_replace = forms.has_just_asked = std::filesystem::exists(path, ignored);
  if (!workspace.ui.asks_to_replace) return export_to(workspace, path, forms.export_options);
  workspace.messages.notice = "Not saved yet: " + path + " is there already. Answer in the panel";
  ImGuiHost::keep_keyboard();
}

void draw_export(Workspace& workspace, Forms& forms) {
  const std::string suggested = unused_path(workspace.rows().selected.rows ? "selection" : "rows", "csv");
  const std::string hint = suggested + ", or a .ply or .parquet";
  const std::string& typed = forms.export_path.text;
  const auto path = [&] { return typed.empty() ? suggested : with_home(typed).string(); };
  const auto start = [&] { export_or_ask(workspace, forms, path()); };
  const std::string before = typed;
  if (workspace.ui.focus == Command::export_rows) forms.export_path = {};
  text_entry("##export", hint.c_str(), forms.export_path, start, workspace.ui.focus == Command::export_rows);
  if (workspace.ui.asks_to_replace && (typed != before || ImGuiHost::key_pressed("Escape"))) {
    workspace.ui.asks_to_replace = false;
    workspace.messages.notice.clear();
  }

  if (workspace.ui.asks_to_replace) {
    paragraph(printable(path()) + " is there already.", theme::alarm);
    const auto answer = choice("replace", std::array{"Replace it", "Keep it"}, std::nullopt);
    if (answer == 0) export_to(workspace, path(), forms.export_options);
    if (answer) workspace.messages.notice.clear();
    // Scrolls the question into view.
    if (std::exchange(forms.has_just_asked, false)) ImGui::SetScrollHereY();
    workspace.ui.asks_to_replace = !answer;
    return;
  }
  const std::string label = "Export " + counted(rows_to_export(workspace).count, "row") + "###export";
  if (choice("export", std::array{label.c_str()}, std::nullopt)) submit(forms.export_path, start);
  if (const auto text =
          choice("text", std::array{"Guard formulas", "Verbatim"}, forms.export_options.verbatim ? 1 : 0))
    forms.export_options.verbatim = *text == 1;
}

}  // namespace

void draw_filter_section(Workspace& workspace, Forms& forms) {
  draw_search(workspace, forms);
  const RowState& rows = workspace.rows();
  if (rows.where != std::exchange(forms.applied_where, rows.where)) forms.where = rows.where;
  if (text_field("##where", R"(Filter: x > 0 and name == "Ann")", forms.where,
                 workspace.ui.focus == Command::filter) &&
      !filter(workspace, forms.where))
    ImGuiHost::keep_keyboard();
  if (const std::optional<FilterSyntaxError>& syntax_error = workspace.messages.filter_error) {
    marked_text(printable(syntax_error->before), printable(syntax_error->wrong),
                printable(syntax_error->after));
    paragraph(printable(syntax_error->what()), theme::alarm);
    if (ImGuiHost::key_pressed("Enter")) scroll_to_last_item();
  }
  if (!rows.kept.rows) return;
  fact("Rows kept", share_text(rows.kept.count, workspace.cloud()));
  const auto clicked = choice("others", std::array{"Hide rest", "Dim rest", "Clear"}, rows.dims ? 1 : 0);
  if (!clicked) return;
  if (*clicked == 2) filter(workspace, forms.where = "");
  workspace.change_rows([&](RowState& next) {
    if (*clicked == 2) next.hidden.reset();
    if (*clicked < 2) next.dims = *clicked == 1;
  });
}

void draw_select_section(Workspace& workspace) {
  Tool& tool = workspace.view.gestures.tool;
  if (const auto chosen = choice("tool", std::array{"Move", "Lasso", "Box"}, static_cast<std::size_t>(tool)))
    tool = static_cast<Tool>(*chosen);
  if (tool != Tool::move) paragraph("Shift adds, Ctrl subtracts, and the right button pans.");
  const RowState& rows = workspace.rows();
  if (!rows.selection.can_undo()) return;
  if (const auto clicked = choice("selection", std::array{"Invert", "Undo", "Clear"}, std::nullopt)) {
    if (*clicked == 2) workspace.change_rows([](RowState& next) { next.selection.clear(); });
    if (*clicked < 2) workspace.handle(*clicked == 0 ? Command::invert_selection : Command::undo);
  }
  fact("Selected", share_text(rows.selected.count, workspace.cloud()), theme::glow);
  for (const ColumnSummary& column : workspace.summary.columns) {
    if (rows.selected.count > 0) draw_column_summary(column, rows.selected.count);
  }
}

void draw_save_section(Workspace& workspace, Forms& forms) {
  draw_export(workspace, forms);
  if (const auto clicked = choice("picture", std::array{"Screenshot", "Copy as command"}, std::nullopt)) {
    workspace.handle(*clicked == 0 ? Command::screenshot : Command::copy_window_command);
  }
}

}  // namespace nearglow
