#include "app/ui/panel/panel.h"

#include <fmt/core.h>

#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {
namespace {

constexpr float card_width = 292;
constexpr float margin = 12;

/// True if its button was clicked.
bool draw_heading(const Cloud& cloud) {
  if (cloud.loan() != nullptr) {
    paragraph(cloud.name(), theme::glow);
    paragraph(fmt::format("{}, {}D", counted(cloud.rows(), "point"), cloud.dimensions()));
    return false;
  }
  const bool opens = title_bar(std::filesystem::path(cloud.name()).filename().string(), "Open");
  if (const Dataset* dataset = cloud.dataset()) {
    paragraph(fmt::format("{}, {}D, {}", counted(dataset->bounds.points, "point"), cloud.dimensions(),
                          dataset->format));
    for (const std::string& note : dataset->notes) {
      paragraph(printable(note));
    }
  }
  return opens;
}

/// True if it is to be cancelled.
bool draw_progress(const std::string& title, double fraction) {
  paragraph(printable(title), theme::text);
  ImGui::ProgressBar(static_cast<float>(fraction));
  return choice(title.c_str(), std::array{"Cancel"}, std::nullopt).has_value();
}

void draw_messages(Workspace& workspace) {
  if (const Loading* loading = workspace.loading()) {
    if (draw_progress("Reading " + std::filesystem::path(loading->path()).filename().string(),
                      loading->fraction()))
      workspace.cancel_loading();
  }
  std::optional<JobQueue::Kind> cancelled;
  for (const JobQueue::Job& task : workspace.questions.tasks().running()) {
    // Most are over at once, and would only make the panel jump.
    if (task.watch.seconds() > 0.3 && draw_progress(task.title, task.progress.fraction()))
      cancelled = task.kind;
  }
  if (cancelled) workspace.questions.tasks().cancel(*cancelled);
  if (std::string& error = workspace.messages.error; !error.empty()) {
    paragraph(printable(error), theme::alarm);
    if (choice("refusal", std::array{"Dismiss"}, std::nullopt)) error.clear();
  }
}

}  // namespace

float Panel::width_px(float scale) {
  return (card_width + 2 * margin) * scale;
}

void Panel::draw_sections(Workspace& workspace) {
  if (!workspace.has_points()) return draw_messages(workspace);
  Viewer& viewer = workspace.viewer;
  if (draw_heading(viewer.cloud())) browse(workspace);
  draw_messages(workspace);
  // News is at the top, and the panel may have been scrolled.
  if (const std::string& error = workspace.messages.error;
      error != std::exchange(shown_error_, error) && !error.empty())
    ImGui::SetScrollY(0);

  // Scenes are for watching and other points for asking about, so each kind has its own order and open
  // sections.
  const bool is_scene = viewer.cloud().scene() != nullptr;
  const bool is_selecting = viewer.state.gestures.tool != Tool::move;
  const auto draw_drawing = [&] {
    if (section("Engine", is_scene)) draw_engine_section(workspace);
    if (section("Look", is_scene)) draw_look_section(viewer);
  };
  ImGui::PushID(is_scene ? "scene" : "data");
  if (is_scene && section("Scene")) draw_scene_section(workspace);
  if (section("Nearest point")) draw_nearest_section(workspace);
  if (!viewer.pins().empty() && section("Pins")) draw_pins_section(workspace, forms_);
  if (is_scene) draw_drawing();
  if (section("Colour", !is_scene)) draw_color_section(workspace);
  if (section("Find and filter", !is_scene, forms_.focus == Command::find || forms_.focus == Command::filter))
    draw_filter_section(workspace, forms_);
  if (section("Select", !is_scene, is_selecting)) draw_select_section(workspace, forms_);
  if (section("Save", false, forms_.focus == Command::export_rows)) draw_save_section(workspace, forms_);
  if (section("View", !is_scene)) draw_view_section(workspace);
  if (!is_scene) draw_drawing();
  if (viewer.cloud().dataset() != nullptr && section("Scenes", false)) draw_scene_section(workspace);
  ImGui::PopID();
  ImGui::Separator();
  if (list_item(0, "Keys", theme::text, "?")) forms_.commands.push_back(Command::help);
}

std::vector<Command> Panel::draw(Workspace& workspace) {
  area_.reset();
  // News is shown even if the user has hidden the panel.
  if (workspace.viewer.state.show_panel || workspace.loading() != nullptr ||
      !workspace.messages.error.empty()) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float width = scaled(card_width);
    ImGui::SetNextWindowPos({display.x - scaled(margin) - width, scaled(margin)});
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max(display.y - 2 * scaled(margin), scaled(40))});
    ImGui::Begin("nearglow", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    draw_sections(workspace);

    const double px_per_unit = ImGui::GetIO().DisplayFramebufferScale.x;
    area_ = {glm::dvec2(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y) * px_per_unit,
             glm::dvec2(ImGui::GetWindowWidth(), ImGui::GetWindowHeight()) * px_per_unit};
    ImGui::End();
  }
  forms_.focus.reset();
  frames_to_focus_ = std::max(frames_to_focus_ - 1, 0);
  has_menu_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (workspace.viewer.state.show_help) draw_help(workspace.viewer.state.screen());
  if (const auto path = browser_.draw()) workspace.open(*path);
  return std::exchange(forms_.commands, {});
}

void Panel::browse(const Workspace& workspace) {
  const Dataset* dataset = workspace.viewer.cloud().dataset();
  browser_.open(dataset != nullptr ? dataset->name : "");
}

void Panel::focus(Command command) {
  forms_.focus = command;
  frames_to_focus_ = 3;
}

bool Panel::has_pointer(glm::dvec2 px) const {
  return covers(px) || ImGui::GetIO().WantCaptureMouse;
}

bool Panel::has_keyboard() const {
  return browser_.is_open() || frames_to_focus_ > 0 || ImGui::GetIO().WantTextInput;
}

}  // namespace nearglow
