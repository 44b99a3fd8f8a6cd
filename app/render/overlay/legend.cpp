#include "app/render/overlay/legend.h"

#include <fmt/core.h>

#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/render/overlay/ticks.h"
#include "app/workspace/format.h"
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

void draw_bar(const Pen& pen, const RowState& rows, const Area& area) {
  const Coloring& coloring = *rows.coloring;
  const auto y_at = [&](double share) { return std::round(area.corner_px.y + (1 - share) * area.size_px.y); };
  constexpr int steps = Coloring::last_code + 1;
  for (int code = 0; code < steps; ++code) {
    const double top = y_at((code + 1.0) / steps);
    pen.box({{area.corner_px.x, top}, {pen.px(16), y_at(1.0 * code / steps) - top}},
            theme_color(rows.palette.at(code)));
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
  const double y = line.centre_px().y;
  const std::string count = format_count(category.count);
  pen.box({{line.corner_px.x, y - pen.px(5.5)}, glm::dvec2(pen.px(11))},
          faded(theme_color(rows.palette.at(category.code)), is_hidden ? 0.18 : 1), 3);
  pen.text({line.corner_px.x + pen.px(18), y}, {0, 0.5}, faded(theme::text, is_hidden ? 0.3 : 1),
           fitted_label(pen, category.label, line.size_px.x - pen.px(24) - pen.width_px(count)));
  pen.text({line.corner_px.x + line.size_px.x, y}, {1, 0.5}, faded(theme::faint, is_hidden ? 0.4 : 1), count);
}

}  // namespace

void Legend::draw(const Pen& pen, const Workspace& workspace, std::optional<glm::dvec2> pointer_px) {
  card_.reset();
  lines_.clear();
  const Viewport& viewport = workspace.view.viewport();
  const RowState& rows = workspace.rows();
  if (viewport.legend_px == 0 || !rows.coloring) return;
  if (std::exchange(listed_, rows.coloring).lock() != rows.coloring) first_ = 0;

  const std::vector<Category>& categories = rows.coloring->categories;
  const double line_px = pen.px(20);
  const double room_px = viewport.plot_area().size_px.y - pen.px(64);
  const double bar_px =
      rows.coloring->scale == ColorScale::categories ? 0 : std::min(pen.px(250), room_px - line_px);
  const auto fit = static_cast<std::size_t>(std::max((room_px - bar_px) / line_px, bar_px > 0 ? 1.0 : 2.0));
  const std::size_t shown = categories.size() <= fit ? categories.size() : fit - 1;
  const std::size_t left_out = categories.size() - shown;
  first_ = std::clamp(first_, 0.0, static_cast<double>(left_out));

  const double list_px = line_px * static_cast<double>(shown + (left_out > 0 ? 1 : 0));
  card_ = {{viewport.picture().size_px.x - viewport.legend_px + pen.px(6), pen.px(12)},
           {viewport.legend_px - pen.px(viewport.panel_px > 0 ? 6 : 18), pen.px(40) + bar_px + list_px}};
  pen.card(*card_);
  Area line{card_->corner_px + glm::dvec2(pen.px(10), pen.px(10)), {card_->size_px.x - pen.px(20), line_px}};
  pen.text(line.corner_px, {0, 0}, theme::glow,
           pen.fitted(printable(rows.coloring->request.column), line.size_px.x));
  line.corner_px.y += pen.px(22);
  if (bar_px > 0)
    draw_bar(pen, rows, {line.corner_px + glm::dvec2(0, pen.px(10)), {line.size_px.x, bar_px - pen.px(22)}});
  line.corner_px.y += bar_px;

  for (const Category& category : std::span(categories).subspan(static_cast<std::size_t>(first_), shown)) {
    const Area target{line.corner_px - glm::dvec2(pen.px(5), 0), line.size_px + glm::dvec2(pen.px(10), 0)};
    if (pointer_px && target.contains(*pointer_px)) pen.box(target, theme::hovered, 4);
    draw_category(pen, rows, category, line);
    lines_.emplace_back(target, category.code);
    ImGuiHost::add_control(category.label, target.centre_px());
    line.corner_px.y += line_px;
  }
  if (left_out > 0) pen.text(line.corner_px, {0, -0.1}, theme::faint, fmt::format("and {} more", left_out));
}

std::optional<std::uint8_t> Legend::category_at(glm::dvec2 px) const {
  for (const auto& [area, code] : lines_) {
    if (area.contains(px)) return code;
  }
  return std::nullopt;
}

}  // namespace nearglow
