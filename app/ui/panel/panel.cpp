#include "app/ui/panel/panel.h"

#include <fmt/core.h>

#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/load_preview.h"
#include "core/text.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

constexpr float margin = 12;
constexpr float card_width = panel_strip_width - 2 * margin;

void draw_heading(Workspace& workspace) {
  const SourceInfo& source = workspace.cloud().info();
  if (source.is_borrowed()) {
    paragraph(source.name, theme::glow);
  } else if (title_bar(std::filesystem::path(source.name).filename().string(), "Open")) {
    workspace.handle(Command::open);
  }
  if (source.is_generated()) return;
  paragraph(fmt::format("{}, {}D{}", counted(source.bounds ? source.bounds->points : source.rows, "point"),
                        source.dimensions(), source.is_file() ? ", " + source.format : ""));
  for (const std::string& note : source.notes) {
    paragraph(printable(note));
  }
  const auto* file = workspace.cloud().as<FileSource>();
  if (file != nullptr && file->paths.files.size() > 1 && workspace.timeline() == nullptr &&
      choice("frames", std::array{"Show the files as frames"}, std::nullopt))
    open_as_frames(workspace);
}

/// True if the user clicked Cancel.
bool draw_progress(const std::string& title, double fraction) {
  paragraph(printable(title), theme::text);
  ImGui::ProgressBar(static_cast<float>(fraction));
  return choice(title.c_str(), std::array{"Cancel"}, std::nullopt).has_value();
}

void draw_messages(Workspace& workspace) {
  std::optional<Job::Kind> cancelled;
  for (const Job& job : workspace.jobs.running()) {
    // Most jobs end at once, and showing them would make the panel jump.
    const bool is_shown =
        job.kind == Job::Kind::load || (job.is_worth_showing() && job.watch.seconds() > 0.3);
    if (is_shown && draw_progress(job.title, job.progress->fraction())) cancelled = job.kind;
  }
  if (cancelled) workspace.jobs.cancel(*cancelled);
  if (cancelled && !workspace.has_cloud()) open(workspace, {});
  for (const std::string& note : workspace.messages.notes) {
    paragraph(printable(note), theme::glow);
  }
  if (!workspace.messages.notes.empty() && choice("notes", std::array{"Dismiss"}, std::nullopt))
    workspace.messages.notes.clear();
  if (std::string& error = workspace.messages.error; !error.empty()) {
    paragraph(printable(error), theme::alarm);
    if (choice("error", std::array{"Dismiss"}, std::nullopt)) error.clear();
  }
}

void draw_preview(const Workspace& shown, std::optional<Row> rows) {
  const SourceInfo& sample = shown.cloud().info();
  paragraph(
      fmt::format(
          "So far {}{} shown. The nearest point is the nearest of these, and may not be the nearest of all.",
          rows ? fmt::format("{} of {}", format_count(sample.rows), counted(*rows, "point"))
               : counted(sample.rows, "point"),
          sample.rows == 1 ? " is" : " are"),
      theme::glow);
  const std::optional<Hover>& hover = shown.highlights.hover();
  fact("Row", hover ? format_count(sample.number_of(hover->row)) : "none",
       hover ? theme::glow : theme::faint);
}

void draw_offers(Workspace& workspace) {
  if (!workspace.user_state) return;
  for (const UserState::Backup& offer : workspace.user_state->offers()) {
    const std::string path = offer.path.string();
    paragraph("An earlier run left annotations unsaved, in " + offer.description, theme::text);
    const auto answer = choice(path.c_str(), std::array{"Restore", "Delete"}, std::nullopt);
    if (answer == 0) return open_file(workspace, path);
    if (answer == 1) return workspace.user_state->discard_offer(path);
  }
}

}  // namespace

void Panel::draw_sections(Workspace& workspace) {
  if (&workspace.shown() != &workspace) {
    draw_preview(workspace.shown(), workspace.preview->rows());
    return draw_messages(workspace);
  }
  if (!workspace.has_cloud()) return draw_messages(workspace);
  if (const SourceInfo& source = workspace.cloud().info();
      source.name != std::exchange(shown_name_, source.name))
    forms_ = {};
  draw_heading(workspace);
  draw_offers(workspace);
  draw_messages(workspace);
  // Messages are at the top, and the panel may have been scrolled.
  if (const std::string& error = workspace.messages.error;
      error != std::exchange(shown_error_, error) && !error.empty())
    ImGui::SetScrollY(0);
  if (const std::size_t saved = workspace.messages.saved.size();
      saved != std::exchange(files_saved_, saved) && !workspace.messages.notes.empty())
    ImGui::SetScrollY(0);

  // Scenes are for watching and other points for inspecting, so each kind has its own order and open
  // sections.
  const bool is_scene = workspace.cloud().info().is_generated();
  const auto draw_drawing = [&] {
    if (section("Engine", is_scene)) draw_engine_section(workspace);
    if (section("Look", is_scene)) draw_look_section(workspace);
  };
  // Nothing can be typed about points that are about to be replaced.
  ImGui::BeginDisabled(workspace.jobs.find(Job::Kind::load) != nullptr);
  ImGui::PushID(is_scene ? "scene" : "data");
  draw_positions_menu(workspace);
  if (is_scene && section("Scene")) draw_scene_section(workspace, forms_);
  if (section("Nearest point")) draw_nearest_section(workspace);
  if (!workspace.rows().selection.is_empty() &&
      section("Selection", true, workspace.ui.focus == Command::annotate))
    draw_selection_section(workspace, forms_);
  if (const SharedAnnotations& names = workspace.cloud().annotations();
      names && !names->list().empty() && section("Annotations"))
    draw_annotations_section(workspace, forms_);
  if (workspace.rows().section && section("Cross-section")) draw_cross_section(workspace, forms_);
  if ((!workspace.highlights.pins().empty() || !workspace.rows().absent_pins.empty()) && section("Pins")) {
    if (workspace.timeline() != nullptr) draw_following(workspace);
    draw_pins_section(workspace);
  }
  if (is_scene) draw_drawing();
  if (section("Colour", !is_scene)) draw_color_section(workspace, forms_);
  if (section("Find and filter", !is_scene,
              workspace.ui.focus == Command::find || workspace.ui.focus == Command::filter))
    draw_filter_section(workspace, forms_);
  if (section("Select", !is_scene, workspace.view.gestures.tool != Tool::move))
    draw_select_section(workspace);
  if (section("Save", false)) draw_save_section(workspace);
  if (section("Figure", false)) draw_figure_section(workspace);
  if (section("View", !is_scene)) draw_view_section(workspace);
  if (!is_scene) draw_drawing();
  if (workspace.cloud().info().is_file() && section("Scenes", false)) draw_scene_section(workspace, forms_);
  ImGui::PopID();
  ImGui::EndDisabled();
  ImGui::Separator();
  if (list_item(0, "Keys", theme::text, "?")) workspace.handle(Command::help);
}

void Panel::draw(Workspace& workspace) {
  area_.reset();
  // Errors and loading are shown even if the user has hidden the panel.
  if (workspace.ui.show_panel || workspace.jobs.find(Job::Kind::load) != nullptr ||
      !workspace.messages.error.empty() || !workspace.messages.notes.empty()) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float width = scaled(card_width);
    ImGui::SetNextWindowPos({display.x - scaled(margin) - width, scaled(margin)});
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max(display.y - 2 * scaled(margin), scaled(40))});
    ImGui::Begin("nearglow", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    draw_sections(workspace);
    area_ = {{ImGui::GetWindowPos().x, ImGui::GetWindowPos().y},
             {ImGui::GetWindowWidth(), ImGui::GetWindowHeight()}};
    ImGui::End();
  }
  timeline_.reset();
  if (workspace.timeline() != nullptr && workspace.view.viewport().timeline_px > 0 &&
      &workspace.shown() == &workspace)
    timeline_ = draw_timeline_bar(workspace);
  const std::optional<Command> focus = std::exchange(workspace.ui.focus, std::nullopt);
  if (workspace.ui.show_help) draw_help(workspace.view.viewport());
  dialogs_.draw(workspace, focus);

  ImGuiHost::release_keyboard_after_enter();
  has_menu_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  is_dragged_ = ImGui::IsAnyItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  // WantTextInput alone is a frame late.
  is_typed_in_ = ImGui::IsAnyItemActive() && (!is_dragged_ || ImGui::GetIO().WantTextInput);
  wants_text_cursor_ = ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput;
}

}  // namespace nearglow
