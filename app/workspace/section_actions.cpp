#include <fmt/core.h>

#include <cmath>

#include "app/workspace/actions.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// To the decimal place of `precision`'s first digit, so that the panel and a copied command have short
/// numbers.
double rounded_to(double value, double precision) {
  const int decimals = -static_cast<int>(std::floor(std::log10(precision)));
  const double unit = std::pow(10.0, std::abs(decimals));
  return decimals > 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit;
}

void show_section(Workspace& workspace, const std::optional<Section>& section, std::optional<Point> step) {
  if (!section && !workspace.rows().section) return;
  if (section && workspace.scene_moves()) workspace.view.paused = true;
  workspace.change_rows([&](RowState& rows) { rows.section = section; });
  if (workspace.rows().section != section) return;
  if (!section) return workspace.view.leave_section();
  workspace.view.look_at_section(*section, workspace.cloud().bounds_of(*workspace.rows().kept.rows), step);
}

}  // namespace

void begin_section(Workspace& workspace) {
  set_section(workspace, std::nullopt);
  ViewState& view = workspace.view;
  view.gestures.tool = Tool::section;
  workspace.messages.notice = "Drag a line through what you want to see side on";
  if (view.camera() == nullptr) return;
  view.keep_view_for_section();
  // Only without perspective is all that lies under the line in one plane.
  if (view.camera()->perspective) view.toggle_perspective();
  if (view.camera()->pose().pitch_degrees < 89.9) view.look_from(Side::top);
}

void cut_section(Workspace& workspace, const Sliced& line) {
  ViewState& view = workspace.view;
  const Camera* camera = view.camera();
  if (camera != nullptr && camera->pose().pitch_degrees < 89.9) return begin_section(workspace);
  Section section{.up_axis = camera != nullptr ? camera->up.axis : 2};
  const auto level_at = [&](glm::dvec2 px) {
    return section.level_part(camera != nullptr ? camera->to_data(px) : view.view_2d().to_data(px));
  };
  const glm::dvec2 pixel = glm::abs(level_at(line.from_px + 1.0) - level_at(line.from_px));
  const double precision = std::max(std::min(pixel.x, pixel.y), 0.01 * std::max(pixel.x, pixel.y));
  const auto end_at = [&](glm::dvec2 px) {
    return glm::dvec2(rounded_to(level_at(px).x, precision), rounded_to(level_at(px).y, precision));
  };
  section.from = end_at(line.from_px);
  section.to = end_at(line.to_px);
  section.width = rounded_to(section.length() / 25, section.length() / 100);
  if (!section.is_valid()) return;
  view.gestures.tool = Tool::move;
  set_section(workspace, section);
  workspace.messages.notice = "The full stop and the comma step the section, and Esc leaves it";
}

void set_section(Workspace& workspace, const std::optional<Section>& section) {
  show_section(workspace, section, std::nullopt);
}

void step_section(Workspace& workspace, int steps) {
  std::optional<Section> section = workspace.rows().section;
  if (!section) return;
  const glm::dvec2 step = section->across() * (steps * section->width);
  section->from += step;
  section->to += step;
  show_section(workspace, section, section->point_at(step, 0));
}

std::optional<Section> parse_section(std::string_view text, int up_axis) {
  const std::vector<double> at = parse_numbers(text, ",");
  if (at.size() != 5) return std::nullopt;
  const Section section{{at[0], at[1]}, {at[2], at[3]}, at[4], up_axis};
  return section.is_valid() ? std::optional(section) : std::nullopt;
}

}  // namespace nearglow
