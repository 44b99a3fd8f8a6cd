#include "app/workspace/actions.h"

#include <utility>

#include "app/workspace/json.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

void fit_view(Workspace& workspace) {
  const Cloud& cloud = workspace.cloud();
  if (workspace.ui.is_driven || cloud.info().motion == Motion::live || cloud.info().motion == Motion::frames)
    workspace.measure_again();
  const CountedRows& kept = workspace.rows().on_show();
  const Bounds part = kept.count > 0 ? cloud.bounds_of(*kept.rows) : Bounds{};
  if (const auto& section = workspace.rows().section; section && workspace.view.camera() != nullptr)
    return workspace.view.look_at_section(*section, part);
  part.points > 0 ? workspace.view.fit_part(part) : workspace.view.fit();
}

void zoom_view(Workspace& workspace, double notches) {
  ViewState& view = workspace.view;
  view.zoom(notches, view.cursor_px().value_or(view.viewport().plot_area().centre_px()),
            workspace.target_at(view.cursor_px()));
}

void toggle_pause(Workspace& workspace) {
  if (workspace.timeline() != nullptr) return toggle_playing(workspace);
  workspace.view.paused = !workspace.view.paused;
  if (workspace.ui.is_driven && workspace.view.paused)
    workspace.messages.notice = "Asked the program to pause. Space lets it go on";
}

/// Escape cancels the first of these that is active: the help, an outline, the tool, the search, the
/// selection, the pins, the section.
void cancel_one(Workspace& workspace) {
  Gestures& gestures = workspace.view.gestures;
  if (std::exchange(workspace.ui.show_help, false)) return;
  if (gestures.abandon() || std::exchange(gestures.tool, Tool::move) != Tool::move) return;
  if (workspace.rows().matched) return search(workspace, "");
  if (workspace.rows().selection.is_empty() && workspace.rows().pin_count() == 0)
    return set_section(workspace, std::nullopt);
  workspace.change_rows(
      [](RowState& rows) { rows.selection.is_empty() ? rows.unpin_all() : rows.selection.clear(); });
}

/// Copies the tooltip's record, or else the newest pin's.
void copy_record(Workspace& workspace) {
  std::optional<Marker> point = workspace.highlights.focus();
  if (!point && !workspace.highlights.pins().empty()) point = workspace.highlights.pins().back();
  if (!point) return;
  const std::vector<std::size_t> columns = record_columns(workspace.cloud(), workspace.rows());
  workspace.ui.to_clipboard = readable_json(
      {{"row", point->row}, {"fields", fields_of(workspace.cloud(), point->row, point->position, columns)}});
  workspace.messages.notice = "Copied row " + format_count(point->row);
}

/// Copies the command line that shows the same, in a window or in a picture without the panel.
void copy_command(Workspace& workspace, bool as_picture) {
  const std::optional<SourceSpec> source = spec_of(workspace.cloud());
  if (!source) {
    workspace.messages.notice = "No command can show another program's points";
    return;
  }
  ViewSpec view = spec_of(workspace.view, workspace.rows(), workspace.cloud().info());
  if (as_picture) {
    view.size_px = workspace.view.viewport().picture().size_px;
    view.paused = false;
    view.playback = {.trail_frames = view.playback.trail_frames};
  }
  const std::string flags = shell_line(to_argv(*source, view));
  workspace.ui.to_clipboard =
      as_picture ? "nearglow render " + flags + " -o " + unused_path("nearglow", "png") : "nearglow " + flags;
  workspace.messages.notice = view.rows.annotations
                                  ? "Copied the command. It leaves out the annotations, which Ctrl+S saves"
                              : view.rows.selection ? "Copied the command, which leaves out the selection"
                                                    : "Copied the command";
}

}  // namespace

void run_command(Workspace& workspace, Command command) {
  using enum Command;
  const bool needs_points = command != open && command != quit && command != help && command != toggle_panel;
  if (needs_points && !workspace.has_cloud()) return;
  ViewState& view = workspace.view;
  UiState& ui = workspace.ui;
  const auto set = [](auto& state, auto value) { state = value; };
  const auto toggle_tool = [&](Tool tool) {
    view.gestures.tool = view.gestures.tool == tool ? Tool::move : tool;
  };
  switch (command) {
    case fit:
      return fit_view(workspace);
    case zoom_in:
      return zoom_view(workspace, 1);
    case zoom_out:
      return zoom_view(workspace, -1);
    case view_top:
      return view.look_from(Side::top);
    case view_front:
      return view.look_from(Side::front);
    case view_side:
      return view.look_from(Side::side);
    case toggle_perspective:
      return view.toggle_perspective();
    case pause:
      return toggle_pause(workspace);
    case next_frame:
      return step_frame(workspace, 1);
    case previous_frame:
      return step_frame(workspace, -1);
    case toggle_trail:
      return nearglow::toggle_trail(workspace);
    case toggle_follow:
      return nearglow::toggle_follow(workspace);
    case toggle_axes:
      return set(view.show_axes, !workspace.shows_axes());
    case toggle_tooltip:
      return set(view.show_tooltip, !workspace.shows_tooltip());
    case toggle_panel:
      return set(ui.show_panel, !ui.show_panel);
    case help:
      return set(ui.show_help, !ui.show_help);
    case next_color:
      return color_next(workspace, 1);
    case previous_color:
      return color_next(workspace, -1);
    case pin:
      if (const std::optional<Marker> focus = workspace.highlights.focus()) toggle_pin(workspace, focus->row);
      return;
    case next_match:
      return nearglow::next_match(workspace);
    case lasso:
      return toggle_tool(Tool::lasso);
    case box:
      return toggle_tool(Tool::box);
    case select_all:
      return nearglow::select_all(workspace);
    case invert_selection:
      return nearglow::select_all(workspace, workspace.rows().selected.rows);
    case selection_only:
      return workspace.change_rows(
          [](RowState& rows) { rows.shows_selection_only = !rows.shows_selection_only; });
    case section:
      return view.gestures.tool == Tool::section ? toggle_tool(Tool::section) : begin_section(workspace);
    case section_forward:
      return step_section(workspace, 1);
    case section_back:
      return step_section(workspace, -1);
    case undo:
      return workspace.change_rows([](RowState& rows) { rows.selection.undo(); });
    case redo:
      return workspace.change_rows([](RowState& rows) { rows.selection.redo(); });
    case cancel:
      return cancel_one(workspace);
    case annotate:
      if (!workspace.rows().selected.rows) return;
      [[fallthrough]];
    case find:
    case filter:
      ui.show_panel = true;
      return set(ui.focus, command);
    case save:
      if (may_replace_session(workspace)) return save_session(workspace, workspace.document->path);
      if (!workspace.document->path.empty())
        workspace.messages.notice = "The session's file may hold work that this window lacks";
      [[fallthrough]];
    case save_as:
      if (const std::string why = why_no_session(workspace.cloud()); !why.empty()) throw Error(why);
      return set(ui.focus, save_as);
    case export_rows:
      view.playback.plays = false;
      return set(ui.focus, command);
    case open:
      if (workspace.may_open()) ui.focus = command;
      return;
    case copy_record:
      return nearglow::copy_record(workspace);
    case copy_window_command:
      return copy_command(workspace, false);
    case copy_render_command:
      return copy_command(workspace, true);
    case screenshot:
      return set(ui.wants_screenshot, true);
    case quit:
      if (!ui.may_quit) return set(workspace.messages.notice, "This view ends when Python closes it");
      return guard_annotations(workspace, [&ui] { ui.wants_to_quit = true; });
  }
}

}  // namespace nearglow
