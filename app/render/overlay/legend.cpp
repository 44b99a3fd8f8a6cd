#include "app/render/overlay/legend.h"

#include <fmt/core.h>

#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/render/overlay/ticks.h"
#include "app/workspace/format.h"
#include "app/workspace/layout.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// The labels of the bar's low and high ends, with a word or a sign if outliers lie beyond them.
std::array<std::string, 2> end_labels(const Coloring& coloring) {
  const auto [low, high] = coloring.range;
  std::array<std::string, 2> ends{format_measure(low), format_measure(high)};
  if (const std::optional<TimeType>& time = coloring.column.time) {
    // The bar has room for a date and minutes, or for a time of day in full.
    const double seconds = time->unit.seconds_at(high) - time->unit.seconds_at(low);
    const bool has_date = time->kind == TimeType::Kind::timestamp;
    const auto label = [&](double value) {
      const std::string text = text_of(value, TimeType{time->kind, false, time->unit});
      if (!has_date || text.size() < 19) return text.substr(0, 15);
      return seconds < 600 ? text.substr(11) : text.substr(0, seconds < 60 * day_seconds ? 16 : 10);
    };
    return {(coloring.below > 0 ? "≤ " : "") + label(low), (coloring.above > 0 ? "≥ " : "") + label(high)};
  }
  if (coloring.origin != 0) {
    // There is room only for the digits that differ.
    ends = {exact_text_of({coloring.origin, low}), exact_text_of({coloring.origin, high})};
    const std::size_t shared = std::ranges::mismatch(ends[0], ends[1]).in1 - ends[0].begin();
    for (std::string& end : ends) {
      end = "…" + end.substr(std::min(shared, end.size() - 6));
    }
  } else if (ends[0] == ends[1] || high - low < 1e-3 * std::abs(high)) {
    ends = {format_statistic({low}, coloring.column), format_statistic({high}, coloring.column)};
  }
  return {ends[0] + (coloring.below > 0 ? " or less" : ""), ends[1] + (coloring.above > 0 ? " or more" : "")};
}

std::vector<Tick> bar_ticks(const Coloring& coloring, int most_steps) {
  if (coloring.origin != 0) return {};
  if (coloring.scale == ColorScale::logarithmic) return logarithmic_ticks(coloring.range, most_steps);
  return ticks_for(coloring.range, coloring.column.time, most_steps);
}

void draw_bar(const Pen& pen, const Coloring& coloring, const Palette& palette, const Area& line,
              double height_px) {
  const Area area{line.corner_px + glm::dvec2(0, pen.px(10)), {line.size_px.x, height_px - pen.px(22)}};
  const auto y_at = [&](double share) { return std::round(area.corner_px.y + (1 - share) * area.size_px.y); };
  constexpr int steps = Coloring::last_code + 1;
  for (int code = 0; code < steps; ++code) {
    const double top = y_at((code + 1.0) / steps);
    pen.box({{area.corner_px.x, top}, {pen.px(16), y_at(1.0 * code / steps) - top}},
            visible_on_ground(palette.at(code)));
  }

  const auto label = [&](double y, const std::string& text) {
    pen.box({{area.corner_px.x + pen.px(16), y}, {pen.px(4), std::round(pen.px(1))}}, theme::faint);
    pen.text({area.corner_px.x + pen.px(25), y}, {0, 0.5}, theme::text,
             pen.fitted(text, area.size_px.x - pen.px(25)));
  };
  const auto [low, high] = end_labels(coloring);
  label(y_at(1), high);
  label(y_at(0) - 1, low);
  for (const Tick& tick : bar_ticks(coloring, static_cast<int>(area.size_px.y / pen.px(30)))) {
    const double y = y_at(coloring.share_of(tick.value));
    if (std::min(y - y_at(1), y_at(0) - y) > pen.px(17)) label(y, tick.label);
  }
}

/// Long IDs differ in their last digits, so those are kept.
std::string fitted_label(const Pen& pen, std::string_view label, double width_px) {
  if (!is_count(label) || pen.width_px(label) <= width_px) return pen.fitted(printable(label), width_px);
  label = label.substr(label.size() - std::min<std::size_t>(label.size(), 32));
  while (label.size() > 1 && pen.width_px("…") + pen.width_px(label) > width_px) {
    label.remove_prefix(1);
  }
  return "…" + std::string(label);
}

void draw_category(const Pen& pen, const RowState& rows, const Category& category, const Area& line) {
  const bool is_hidden = rows.hidden[category.code];
  const bool is_absent = is_hidden || rows.counts.at(category.code) == 0;
  const double y = line.centre_px().y;
  const std::string count = format_count(rows.counts.at(category.code));
  pen.box({{line.corner_px.x, y - pen.px(5.5)}, glm::dvec2(pen.px(11))},
          faded(visible_on_ground(rows.palette.at(category.code)), is_hidden ? 0.18 : 1), 3);
  pen.text({line.corner_px.x + pen.px(18), y}, {0, 0.5},
           faded(theme::text, is_hidden   ? 0.3
                              : is_absent ? 0.55
                                          : 1),
           fitted_label(pen, category.label, line.size_px.x - pen.px(24) - pen.width_px(count)));
  pen.text({line.corner_px.x + line.size_px.x, y}, {1, 0.5},
           faded(rows.selected.rows && !is_absent ? theme::glow : theme::faint, is_absent ? 0.5 : 1), count);
}

constexpr double column_gap = 16;

double lines_room_px(const Pen& pen, const Viewport& viewport) {
  return viewport.plot_area().size_px.y - pen.px(LegendLayout::height_beside_lines);
}

/// As wide as its longest line with the count of all rows, so that it holds still as the counts change.
double column_width_px(const Pen& pen, const Coloring& coloring, const Viewport& viewport) {
  const double most_px =
      (viewport.legend_px - pen.px(38 - column_gap)) / viewport.legend_columns - pen.px(column_gap);
  double width_px =
      coloring.scale == ColorScale::categories ? pen.width_px(printable(coloring.request.column)) : most_px;
  for (const Category& category : coloring.categories) {
    width_px = std::max(width_px, pen.width_px(printable(category.label)) +
                                      pen.width_px(format_count(category.count)) + pen.px(34));
  }
  return std::min(std::max(width_px, pen.px(90)), most_px);
}

}  // namespace

Area Legend::begin_card(const Pen& pen, const Viewport& viewport, std::string_view heading,
                        glm::dvec2 content_px) {
  const glm::dvec2 size_px = content_px + glm::dvec2(pen.px(20), pen.px(40));
  const double right_px = viewport.picture().size_px.x - pen.px(viewport.panel_px > 0 ? 0 : 12);
  const Area& card = card_.emplace(Area{{right_px - size_px.x, viewport.title_px + pen.px(12)}, size_px});
  // On a white page it needs no frame.
  rgb_of(theme::ground) == glm::vec3(1) ? pen.box(card, faded(theme::ground, 0.94), 6) : pen.card(card);
  pen.text(card.corner_px + pen.px(10), {0, 0}, theme::glow, pen.fitted(printable(heading), content_px.x));
  return {card.corner_px + glm::dvec2(pen.px(10), pen.px(32)), content_px};
}

void Legend::draw_heights(const Pen& pen, const Workspace& workspace) {
  const Viewport& viewport = workspace.view.viewport();
  const Extent& extent = workspace.view.extent();
  const UpAxis up = workspace.view.camera()->up;
  const Range range{extent.robust_bounds.min[up.axis], extent.robust_bounds.max[up.axis]};
  Coloring heights;
  heights.column = workspace.cloud().info().axis_info(up.axis);
  heights.range = range;
  heights.below = extent.all.min[up.axis] < range.low ? 1 : 0;
  heights.above = extent.all.max[up.axis] > range.high ? 1 : 0;
  Palette palette = workspace.color_map();
  if (up.reversed) std::ranges::reverse(palette);
  if (range.low == range.high) palette.fill(PackedColor{palette[palette.size() / 2]});
  const glm::dvec2 content_px(viewport.legend_px - pen.px(38),
                              std::min(pen.px(250), lines_room_px(pen, viewport)));
  draw_bar(pen, heights, palette,
           begin_card(pen, viewport, workspace.cloud().info().axis_name(up.axis), content_px), content_px.y);
}

void Legend::draw(const Pen& pen, const Workspace& workspace, std::optional<glm::dvec2> pointer_px) {
  card_.reset();
  lines_.clear();
  const Viewport& viewport = workspace.view.viewport();
  const RowState& rows = workspace.rows();
  if (viewport.legend_px == 0) return;
  if (workspace.shows_heights()) return draw_heights(pen, workspace);
  if (!rows.coloring) return;
  if (std::exchange(listed_, rows.coloring).lock() != rows.coloring) first_ = 0;

  std::vector<Category> categories = rows.coloring->categories;
  if (!rows.selected.rows)
    std::erase_if(categories, [&](const Category& category) { return rows.counts.at(category.code) == 0; });
  const double room_px = lines_room_px(pen, viewport);
  const double bar_px =
      rows.coloring->scale == ColorScale::categories ? 0 : std::min(pen.px(250), room_px - pen.px(20));
  const auto fit = static_cast<std::size_t>(
      std::max((room_px - bar_px) / pen.px(LegendLayout::least_line_height), bar_px > 0 ? 1.0 : 2.0));
  const auto columns = std::clamp<std::size_t>(divide_up(categories.size(), fit), 1, viewport.legend_columns);
  const std::size_t lines = std::min<std::size_t>(divide_up(categories.size(), columns), fit);
  const std::size_t shown = categories.size() <= lines * columns ? categories.size() : lines * columns - 1;
  const std::size_t left_out = categories.size() - shown;
  first_ = std::clamp(first_, 0.0, static_cast<double>(left_out));

  const glm::dvec2 line_px(
      column_width_px(pen, *rows.coloring, viewport),
      std::clamp((room_px - bar_px) / static_cast<double>(std::max<std::size_t>(lines, 1)),
                 pen.px(LegendLayout::least_line_height), pen.px(LegendLayout::line_height)));
  const glm::dvec2 pitch_px = line_px + glm::dvec2(pen.px(column_gap), 0);
  const Area content =
      begin_card(pen, viewport, rows.coloring->request.column,
                 pitch_px * glm::dvec2(columns, lines) + glm::dvec2(-pen.px(column_gap), bar_px));
  if (bar_px > 0) draw_bar(pen, *rows.coloring, rows.palette, content, bar_px);

  const auto line_at = [&](std::size_t i) {
    return Area{content.corner_px + glm::dvec2(0, bar_px) + pitch_px * glm::dvec2(i / lines, i % lines),
                line_px};
  };
  for (std::size_t i = 0; i < shown; ++i) {
    const Category& category = categories[static_cast<std::size_t>(first_) + i];
    const Area target{line_at(i).corner_px - glm::dvec2(pen.px(5), 0), line_px + glm::dvec2(pen.px(10), 0)};
    if (pointer_px && target.contains(*pointer_px)) pen.box(target, theme::hovered, 4);
    draw_category(pen, rows, category, line_at(i));
    lines_.emplace_back(target, category.code);
    ImGuiHost::add_control(category.label, target.centre_px());
  }
  if (left_out > 0)
    pen.text(line_at(shown).corner_px, {0, -0.1}, theme::faint, fmt::format("and {} more", left_out));
}

std::optional<std::uint8_t> Legend::category_at(glm::dvec2 px) const {
  for (const auto& [area, code] : lines_) {
    if (area.contains(px)) return code;
  }
  return std::nullopt;
}

}  // namespace nearglow
