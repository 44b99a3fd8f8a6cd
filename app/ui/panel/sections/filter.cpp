#include <fmt/core.h>

#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/format.h"
#include "core/text.h"

namespace nearglow {
namespace {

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
  fact("Rows kept", format_share(rows.kept.count, workspace.cloud().info().rows));
  const auto clicked = choice("others", std::array{"Hide rest", "Dim rest", "Clear"}, rows.dims ? 1 : 0);
  if (!clicked) return;
  if (*clicked == 2) {
    filter(workspace, forms.where = "");
    set_section(workspace, std::nullopt);
  }
  workspace.change_rows([&](RowState& next) {
    if (*clicked == 2) next.hidden.reset();
    if (*clicked < 2) next.dims = *clicked == 1;
  });
}

}  // namespace nearglow
