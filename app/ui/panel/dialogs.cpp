#include "app/ui/panel/dialogs.h"

#include <fmt/core.h>

#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/actions.h"
#include "app/workspace/session.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// The file that the points came from, or a name in the working folder.
std::filesystem::path source_path(const Workspace& workspace) {
  if (!workspace.has_cloud()) return "./";
  const SourceInfo& source = workspace.cloud().info();
  if (std::error_code ignored; source.is_file() && std::filesystem::is_directory(source.path, ignored))
    return std::filesystem::canonical(source.path, ignored);
  return "." / std::filesystem::path(source.is_file() ? source.path : source.name);
}

}  // namespace

void Dialogs::begin_opening(Workspace& workspace) {
  const auto take = [this, &workspace](const Paths& paths) {
    workspace.messages.error.clear();
    opening_over_ = workspace.cloud_number();
    open_file(workspace, paths);
  };
  opening_.open({.title = "Open files or a session",
                 .take = take,
                 .folder = opening_.has_been_used() ? "" : source_path(workspace).parent_path(),
                 .recent = workspace.user_state ? workspace.user_state->recent_files()
                                                : std::vector<std::filesystem::path>()});
}

void Dialogs::begin_saving(Workspace& workspace) {
  const auto check = [&workspace](const std::string& typed) {
    std::string path = is_session_path(typed) ? typed : typed + std::string(session_extension);
    check_session(workspace, path);
    return path;
  };
  const std::string& saved = workspace.document->path;
  std::filesystem::path near = saved.empty() ? source_path(workspace) : std::filesystem::path(saved);
  if (near.extension() == ".gz") near.replace_extension();
  saving_.open({.title = "Save the session",
                .take = [&workspace](const Paths& file) { save_session(workspace, file.path()); },
                .folder = near.parent_path(),
                .suggested = near.stem().string() + std::string(session_extension),
                .check = check});
}

void Dialogs::begin_exporting(Workspace& workspace) {
  const auto check = [&workspace](const std::string& path) {
    check_export(workspace, path);
    return path;
  };
  const auto draw_options = [this] {
    if (const auto text =
            choice("text", std::array{"Guard formulas", "Verbatim"}, export_options_.verbatim ? 1 : 0))
      export_options_.verbatim = *text == 1;
  };
  const RowState& rows = workspace.rows();
  const std::string format = workspace.cloud().info().format.substr(0, 3);
  exporting_.open(
      {.title = fmt::format("Export {} as .csv, .tsv, .parquet, .ply, .las or .laz",
                            counted(rows_to_export(workspace).count, "row")),
       .take = [this, &workspace](const Paths& file) { export_to(workspace, file.path(), export_options_); },
       .suggested = unused_path(rows.selected.rows ? "selection"
                                : rows.section     ? "section"
                                                   : "rows",
                                format == "LAS" || format == "LAZ" ? folded(format) : "csv"),
       .check = check,
       .draw_options = draw_options});
}

void Dialogs::ask_about_annotations(Workspace& workspace) {
  const bool has_session = why_no_session(workspace.cloud()).empty();
  begin_dialog("Unsaved", {420, 0});
  paragraph("The annotations are not saved.", theme::glow);
  if (!workspace.messages.error.empty()) paragraph(printable(workspace.messages.error), theme::alarm);
  paragraph(fmt::format("Enter {} them, and Esc goes back.", has_session ? "saves" : "exports"));
  const auto answer =
      choice("unsaved", std::array{has_session ? "Save" : "Export", "Discard", "Cancel"}, std::nullopt);
  ImGui::End();
  // The key that has brought the question up is no answer to it.
  const auto is_pressed = [&](const char* key) { return asks_ && ImGuiHost::key_pressed(key); };
  if (answer == 0 || is_pressed("Enter"))
    workspace.handle(has_session ? Command::save : Command::export_rows);
  if (answer == 1) workspace.messages.attempt(std::exchange(workspace.ui.after_saving, nullptr));
  if (answer == 2 || is_pressed("Escape")) {
    workspace.ui.after_saving = nullptr;
    opening_over_.reset();
  }
}

void Dialogs::draw(Workspace& workspace, std::optional<Command> focus) {
  if (focus == Command::open) begin_opening(workspace);
  if (focus == Command::save_as) begin_saving(workspace);
  if (focus == Command::export_rows) begin_exporting(workspace);
  if (opening_over_ && workspace.jobs.find(Job::Kind::load) == nullptr && !workspace.ui.after_saving) {
    if (opening_over_ == workspace.cloud_number() && !workspace.messages.error.empty())
      opening_.reopen(std::exchange(workspace.messages.error, ""));
    opening_over_.reset();
  }

  const bool is_saving =
      saving_.is_open() || exporting_.is_open() || workspace.jobs.find(Job::Kind::save) != nullptr;
  const bool asks = workspace.ui.after_saving && !is_saving;
  if (asks) {
    ask_about_annotations(workspace);
  } else {
    (saving_.is_open() ? saving_ : exporting_.is_open() ? exporting_ : opening_).draw();
  }
  asks_ = asks && workspace.ui.after_saving;
}

}  // namespace nearglow
