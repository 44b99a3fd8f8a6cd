#include <fmt/core.h>

#include <filesystem>

#include "app/ui/panel/file_browser.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/describe.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

std::string share_text(Row count, const Cloud& cloud) {
  return fmt::format("{} of {}", format_count(count), format_count(cloud.rows()));
}

void draw_search(Workspace& workspace, Forms& forms) {
  Questions& questions = workspace.questions;
  if (text_field("##search", "Find text in any column", forms.search, forms.focus == Command::find))
    questions.search(forms.search);
  const Questions::Matches& matches = questions.matches();
  if (!matches.rows) return;
  if (matches.count == 0) return paragraph("No point on show has that text.", theme::alarm);
  fact("Match", fmt::format("{} of {}", format_count(matches.number), format_count(matches.count)),
       theme::glow);
  if (const auto clicked = choice("match", std::array{"Next", "Pin", "Done"}, std::nullopt)) {
    if (*clicked == 2) return questions.search("");
    forms.commands.push_back(*clicked == 0 ? Command::next_match : Command::pin);
  }
}

void draw_column_summary(const ColumnSummary& column, Row rows) {
  std::string text = "none";
  if (!column.values.empty()) {
    const auto& [value, count] = column.values.front();
    text = count == 1 && rows > 1 ? counted(column.values.size(), "value")
                                  : fmt::format("{} ({:.3g}%)", printable(value),
                                                100 * static_cast<double>(count) / static_cast<double>(rows));
  } else if (column.numbers > 0) {
    text = fmt::format("{} to {}", format_measure(column.lowest), format_measure(column.highest));
  } else if (column.missing < rows) {
    text = "many values";
  }
  fact(printable(column.name), text);
  if (column.values.empty() && column.numbers > 0)
    fact("    mean", format_measure(column.mean), theme::faint);
  if (column.missing > 0) fact("    missing", format_count(column.missing), theme::faint);
}

void draw_export(Workspace& workspace, Forms& forms) {
  const std::string suggested =
      unused_path(workspace.viewer.inquiry().selected.rows ? "selection" : "rows", "csv");
  const std::string hint = suggested + ", or a .ply or .parquet";
  const std::string before = forms.export_path;
  bool exports = text_field("##export", hint.c_str(), forms.export_path, forms.focus == Command::export_rows);
  if (forms.export_path != before) forms.asks_to_replace = false;
  const std::string path = forms.export_path.empty() ? suggested : with_home(forms.export_path).string();

  if (forms.asks_to_replace) {
    paragraph(printable(path) + " is there already.", theme::alarm);
    const auto answer = choice("replace", std::array{"Replace it", "Keep it"}, std::nullopt);
    if (answer == 0) workspace.questions.export_to(path, forms.export_options);
    if (answer) workspace.messages.notice.clear();
    // Where the user cannot miss it.
    if (std::exchange(forms.has_just_asked, false)) ImGui::SetScrollHereY();
    forms.asks_to_replace = !answer;
    return;
  }
  const std::string label =
      "Export " + counted(workspace.questions.rows_to_export().count, "row") + "###export";
  exports = choice("export", std::array{label.c_str()}, std::nullopt) || exports;
  if (const auto text =
          choice("text", std::array{"Guard formulas", "Verbatim"}, forms.export_options.verbatim ? 1 : 0))
    forms.export_options.verbatim = *text == 1;
  if (!exports) return;
  std::error_code ignored;
  const Dataset* dataset = workspace.viewer.cloud().dataset();
  if (dataset != nullptr && !workspace.messages.attempt([&] { protect_source(dataset->name, path); })) return;
  forms.asks_to_replace = forms.has_just_asked = std::filesystem::exists(path, ignored);
  if (forms.asks_to_replace)
    workspace.messages.notice = "Not saved yet: " + path + " is there already. Answer in the panel";
  if (!forms.asks_to_replace) workspace.questions.export_to(path, forms.export_options);
}

}  // namespace

void draw_filter_section(Workspace& workspace, Forms& forms) {
  draw_search(workspace, forms);
  const RowState& inquiry = workspace.viewer.inquiry();
  if (inquiry.where != std::exchange(forms.applied_where, inquiry.where)) forms.where = inquiry.where;
  if (text_field("##where", R"(Filter: x > 0 and name == "Ann")", forms.where,
                 forms.focus == Command::filter))
    workspace.questions.filter(forms.where);
  if (const std::optional<FilterSyntaxError>& syntax_error = workspace.questions.syntax_error()) {
    marked_text(printable(syntax_error->before), printable(syntax_error->wrong),
                printable(syntax_error->after));
    paragraph(printable(syntax_error->what()), theme::alarm);
  }
  if (!inquiry.kept.rows) return;
  fact("Rows kept", share_text(inquiry.kept.count, workspace.viewer.cloud()));
  const auto clicked = choice("others", std::array{"Hide rest", "Dim rest", "Clear"}, inquiry.dims ? 1 : 0);
  if (!clicked) return;
  if (*clicked == 2) workspace.questions.filter(forms.where = "");
  workspace.questions.revise([&](RowState& next) {
    if (*clicked == 2) next.hidden.reset();
    if (*clicked < 2) next.dims = *clicked == 1;
  });
}

void draw_select_section(Workspace& workspace, Forms& forms) {
  Tool& tool = workspace.viewer.state.gestures.tool;
  if (const auto chosen = choice("tool", std::array{"Move", "Lasso", "Box"}, static_cast<std::size_t>(tool)))
    tool = static_cast<Tool>(*chosen);
  if (tool != Tool::move) paragraph("Shift adds, Ctrl subtracts, and the right button pans.");
  const RowState& inquiry = workspace.viewer.inquiry();
  if (!inquiry.selection.can_undo()) return;
  if (const auto clicked = choice("selection", std::array{"Invert", "Undo", "Clear"}, std::nullopt)) {
    if (*clicked == 2) workspace.questions.revise([](RowState& next) { next.selection.clear(); });
    if (*clicked < 2) forms.commands.push_back(*clicked == 0 ? Command::invert_selection : Command::undo);
  }
  fact("Selected", share_text(inquiry.selected.count, workspace.viewer.cloud()), theme::glow);
  for (const ColumnSummary& column : workspace.questions.summary()) {
    if (inquiry.selected.count > 0) draw_column_summary(column, inquiry.selected.count);
  }
}

void draw_save_section(Workspace& workspace, Forms& forms) {
  draw_export(workspace, forms);
  if (const auto clicked = choice("picture", std::array{"Screenshot", "Copy as command"}, std::nullopt)) {
    forms.commands.push_back(*clicked == 0 ? Command::screenshot : Command::copy_window_command);
  }
}

}  // namespace nearglow
