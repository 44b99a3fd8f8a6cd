#include "app/ui/panel/lists.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/text_input.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/text_matcher.h"

namespace nearglow {
namespace {

constexpr int page_lines = 14;

std::optional<std::size_t> draw_open_menu(std::string_view shown, const std::vector<std::string>& items,
                                          const MenuStyle& style) {
  // Only one menu is open at a time. Its lines are kept between frames, since there may be one for each gene.
  static SearchableList list(/*has_fixed_names=*/true);
  static std::vector<SearchableList::Line> lines;
  static std::vector<std::string> listed_items;
  const std::size_t before = style.none != nullptr ? 1 : 0;
  const auto item_at = [&](std::size_t line) { return line < before ? items.size() : line - before; };
  const bool is_new = ImGui::IsWindowAppearing() || items != listed_items;
  if (is_new) {
    listed_items = items;
    lines.assign(before, {before > 0 ? style.none : ""});
    for (const std::string& item : items) {
      lines.push_back({printable(item)});
    }
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const bool is_on = style.is_ticked ? style.is_ticked(item_at(line)) : lines[line].name == shown;
    lines[line].color = is_on ? theme::glow : theme::text;
  }
  if (is_new)
    list.restart((std::ranges::find(lines, theme::glow, &SearchableList::Line::color) - lines.begin()) %
                 std::ssize(lines));

  const auto height = static_cast<float>(std::min<std::size_t>(lines.size(), page_lines)) *
                      ImGui::GetTextLineHeightWithSpacing();
  const std::optional<std::size_t> line =
      list.draw("Type to filter", lines, std::min(height, ImGui::GetIO().DisplaySize.y / 2));
  if ((line && !style.is_ticked) || ImGuiHost::key_pressed("Escape")) {
    ImGui::CloseCurrentPopup();
    ImGuiHost::release_keyboard();
  }
  return line ? std::optional(item_at(*line)) : std::nullopt;
}

}  // namespace

void SearchableList::restart(std::size_t highlighted) {
  typed_.clear();
  searched_.reset();
  highlighted_ = static_cast<int>(highlighted);
  ++restarts_;
  take_focus();
  has_moved_ = false;
  frames_to_scroll_ = 3;
}

void SearchableList::take_focus() {
  takes_focus_ = true;
  ImGuiHost::await_focus();
}

std::vector<std::size_t> SearchableList::matches(const std::vector<Line>& lines) const {
  const TextMatcher matcher(typed_);
  const std::string plain = folded(typed_);
  std::array<std::vector<std::size_t>, 4> by_rank;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (plain.empty()) {
      by_rank[0].push_back(line);
    } else if (matcher.is_in(lines[line].name)) {
      const std::string name = folded(lines[line].name);
      by_rank.at(lines[line].name == typed_ ? 0
                 : name == plain            ? 1
                 : name.starts_with(plain)  ? 2
                                            : 3)
          .push_back(line);
    }
  }
  for (const std::vector<std::size_t>& later : std::span(by_rank).subspan(1)) {
    by_rank[0].insert(by_rank[0].end(), later.begin(), later.end());
  }
  return by_rank[0];
}

void SearchableList::follow_keys(int count) {
  for (const auto& [key, step] :
       {std::pair("Up", -1), {"Down", 1}, {"PageUp", -page_lines}, {"PageDown", page_lines}}) {
    if (!ImGuiHost::key_pressed(key)) continue;
    highlighted_ += step;
    has_moved_ = true;
    frames_to_scroll_ = 1;
  }
  highlighted_ = std::clamp(highlighted_, 0, std::max(count - 1, 0));
}

std::optional<std::size_t> SearchableList::draw(const char* hint, const std::vector<Line>& lines,
                                                float height, bool takes_new_names) {
  // ImGui keeps its own copy of a box's text while it is typed in, so an empty box must be a new one.
  ImGui::PushID(restarts_);
  const std::string before = typed_;
  text_field("##typed", hint, typed_, std::exchange(takes_focus_, false));
  const bool was_clicked =
      ImGui::IsMouseReleased(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Right);
  if (was_clicked && !ImGui::IsItemActive()) take_focus();
  if (typed_ != before) {
    highlighted_ = 0;
    has_moved_ = false;
    frames_to_scroll_ = 1;
  }
  if (std::exchange(searched_, typed_) != typed_ || !has_fixed_names_) shown_ = matches(lines);
  const std::vector<std::size_t>& shown = shown_;
  follow_keys(static_cast<int>(shown.size()));
  std::optional<std::size_t> chosen;
  if (ImGuiHost::key_pressed("Enter") && !shown.empty()) chosen = shown[highlighted_];
  ImGuiHost::keep_keyboard();

  ImGui::BeginChild("lines", {0, height});
  if (frames_to_scroll_ > 0) {
    --frames_to_scroll_;
    const float line_height = ImGui::GetTextLineHeightWithSpacing();
    const float top = static_cast<float>(highlighted_) * line_height;
    ImGui::SetScrollY(
        std::min(top, std::max(ImGui::GetScrollY(), top + line_height - ImGui::GetWindowHeight())));
  }
  if (shown.empty() && !takes_new_names) paragraph("Nothing matches.");
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(shown.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const auto& [name, color, detail] = lines[shown[i]];
      if (list_item(i, name, color, detail, i == highlighted_ && (has_moved_ || !takes_new_names)))
        chosen = shown[i];
    }
  }
  ImGui::EndChild();
  ImGui::PopID();
  return chosen;
}

std::optional<std::size_t> menu(const char* name, std::string_view shown,
                                const std::vector<std::string>& items, const MenuStyle& style) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  std::optional<std::size_t> chosen;
  ImGui::PushID(name);
  ImGui::SetNextItemWidth(width);
  if (ImGui::BeginCombo("##menu", "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLargest)) {
    chosen = draw_open_menu(shown, items, style);
    ImGui::EndCombo();
  }
  label_item(name);
  ImGui::PopID();
  write_pair({at.x + padding.x, at.y + padding.y}, width - 2 * padding.x, name, theme::faint, shown,
             theme::text);
  return chosen;
}

}  // namespace nearglow
