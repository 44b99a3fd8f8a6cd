#include "app/ui/panel/widgets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "app/render/imgui/imgui_host.h"
#include "app/render/imgui/text_width.h"
#include "core/offset.h"

namespace nearglow {
namespace {

void write(ImVec2 at, ImU32 color, std::string_view text) {
  ImGuiHost::want_characters(text);
  ImGui::GetWindowDrawList()->AddText({std::round(at.x), std::round(at.y)}, color, text.data(),
                                      text.data() + text.size());
}

}  // namespace

void label_item(std::string_view label) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  if (ImGui::IsItemVisible()) ImGuiHost::add_control(label, {(low.x + high.x) / 2, (low.y + high.y) / 2});
}

void scroll_to_last_item() {
  if (ImGui::GetItemRectMax().y > ImGui::GetWindowPos().y + ImGui::GetWindowHeight())
    ImGui::SetScrollHereY(1);
}

void write_pair(ImVec2 at, float width, std::string_view name, ImU32 name_color, std::string_view value,
                ImU32 color) {
  const std::string left = shortened(name, std::max(width - width_of(value) - scaled(10), 0.45F * width));
  const std::string right = shortened(value, width - width_of(left) - scaled(8));
  write(at, name_color, left);
  write({at.x + width - width_of(right), at.y}, color, right);
}

float scaled(float size) {
  return size * ImGui::GetFontSize() / font_size;
}

bool title_bar(std::string_view text, const char* button) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float room =
      ImGui::GetContentRegionAvail().x - width_of(button) - 2 * ImGui::GetStyle().FramePadding.x;
  write({at.x, at.y + ImGui::GetStyle().FramePadding.y}, theme::glow, shortened(text, room - scaled(6)));
  ImGui::SetCursorScreenPos({at.x + room, at.y});
  const bool clicked = ImGui::Button(button);
  label_item(button);
  return clicked;
}

bool section(const char* title, bool open_at_first, bool must_open) {
  ImGui::Dummy({0, scaled(1)});
  ImGui::Separator();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(22));
  bool& open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(title), open_at_first);
  if (ImGui::InvisibleButton(title, size)) open = !open;
  label_item(title);
  open = open || must_open;

  const ImU32 color = ImGui::IsItemHovered() ? theme::glow : theme::text;
  write({at.x, at.y + scaled(3)}, color, title);
  const ImVec2 centre(at.x + size.x - scaled(6), at.y + size.y / 2);
  const float arm = scaled(4);
  const std::array<ImVec2, 3> chevron = open ? std::array<ImVec2, 3>{{{centre.x - arm, centre.y - arm / 2},
                                                                      {centre.x, centre.y + arm / 2},
                                                                      {centre.x + arm, centre.y - arm / 2}}}
                                             : std::array<ImVec2, 3>{{{centre.x - arm / 2, centre.y - arm},
                                                                      {centre.x + arm / 2, centre.y},
                                                                      {centre.x - arm / 2, centre.y + arm}}};
  ImGui::GetWindowDrawList()->AddPolyline(chevron.data(), 3, ImGui::IsItemHovered() ? color : theme::faint, 0,
                                          scaled(1.4F));
  return open;
}

void begin_dialog(const char* id, ImVec2 size) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(scaled(size.x), display.x), std::min(scaled(size.y), display.y)});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize);
}

void paragraph(std::string_view text, ImU32 color) {
  ImGuiHost::want_characters(text);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void fact(std::string_view name, std::string_view value, ImU32 color) {
  const float width = ImGui::GetContentRegionAvail().x;
  write_pair(ImGui::GetCursorScreenPos(), width, name, theme::faint, value, color);
  ImGui::Dummy({width, ImGui::GetTextLineHeight() - scaled(1)});
}

bool slider(const char* name, float& value, float least, float most, std::string_view shown,
            bool logarithmic) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
  // ImGui moves a share from 0 to 1, so that the bar drawn over it is right on either kind of scale.
  const float held = std::clamp(value, least, most);
  float share =
      logarithmic ? std::log(held / least) / std::log(most / least) : (held - least) / (most - least);
  ImGui::PushID(name);
  ImGui::SetNextItemWidth(size.x);
  const bool changed = ImGui::SliderFloat("##bar", &share, 0, 1, "",
                                          ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  label_item(name);
  ImGui::PopID();
  if (changed) value = logarithmic ? least * std::pow(most / least, share) : least + share * (most - least);

  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + std::max(share * size.x, scaled(6)), at.y + size.y},
                                            theme::chosen, style.FrameRounding);
  write_pair({at.x + style.FramePadding.x, at.y + style.FramePadding.y}, size.x - 2 * style.FramePadding.x,
             name, theme::text, shown, theme::text);
  return changed;
}

std::optional<std::size_t> choice(const char* id, std::span<const char* const> labels,
                                  std::optional<std::size_t> chosen) {
  const float gap = scaled(4);
  const auto count = static_cast<float>(labels.size());
  const float width = (ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count;
  std::optional<std::size_t> clicked;
  ImGui::PushID(id);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushStyleColor(ImGuiCol_Button, i == chosen ? theme::chosen : theme::well);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, i == chosen ? theme::chosen : theme::hovered);
    if (ImGui::Button(labels[i], {width, 0})) clicked = i;
    label_item(labels[i]);
    ImGui::PopStyleColor(2);
  }
  ImGui::PopStyleVar();
  ImGui::PopID();
  return clicked;
}

bool number_grid(const char* id, std::vector<std::vector<double>>& rows) {
  const float gap = scaled(3);
  const auto columns = static_cast<float>(rows.front().size());
  const float width = std::max((ImGui::GetContentRegionAvail().x + gap) / columns - gap, scaled(34));
  const float height = ImGui::GetFrameHeightWithSpacing() * static_cast<float>(rows.size()) + scaled(4);
  const double least = 0;
  const double most = 100;
  bool changed = false;
  int cell = 0;
  ImGui::BeginChild(id, {0, height}, {}, ImGuiWindowFlags_HorizontalScrollbar);
  for (std::vector<double>& row : rows) {
    const double largest = std::ranges::max(row);
    for (double& number : row) {
      if (&number != row.data()) ImGui::SameLine(0, gap);
      ImGui::PushID(cell++);
      ImGui::PushStyleColor(ImGuiCol_FrameBg, number > 0.4 * largest ? theme::chosen
                                              : number > 0           ? theme::hovered
                                                                     : theme::card);
      ImGui::SetNextItemWidth(width);
      changed |= ImGui::DragScalar("##number", ImGuiDataType_Double, &number, 0.03F, &least, &most, "%.1f",
                                   ImGuiSliderFlags_AlwaysClamp);
      label_item(id + std::to_string(cell));
      ImGui::PopStyleColor();
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  return changed;
}

void marked_text(std::string_view before, std::string_view marked, std::string_view after) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float start = std::min(width_of(before), width / 2);
  const float stop = start + std::max(width_of(marked), scaled(8));
  const float bottom = at.y + ImGui::GetTextLineHeight();
  ImGui::PushClipRect(at, {at.x + width, bottom + scaled(3)}, true);
  write({at.x + start - width_of(before), at.y}, theme::faint, before);
  write({at.x + start, at.y}, theme::alarm, marked);
  write({at.x + stop, at.y}, theme::faint, after);
  ImGui::GetWindowDrawList()->AddRectFilled({at.x + start, bottom}, {at.x + stop, bottom + scaled(2)},
                                            theme::alarm);
  ImGui::PopClipRect();
  ImGui::Dummy({width, ImGui::GetTextLineHeight() + scaled(2)});
}

bool list_item(int index, std::string_view name, ImU32 color, std::string_view detail, bool is_highlighted) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushID(index);
  const bool clicked = ImGui::Selectable("##item", is_highlighted, ImGuiSelectableFlags_DontClosePopups);
  label_item(name);
  ImGui::PopID();
  write_pair({at.x + scaled(4), at.y}, width - scaled(8), name, color, detail, theme::faint);
  return clicked;
}

void histogram(std::span<const Bar> bars) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(44));
  const double top = std::ranges::max(bars, {}, &Bar::height).height;
  const float width = size.x / static_cast<float>(bars.size());
  float left = at.x;
  for (const Bar& bar : bars) {
    // A bar with any height at all stays in sight.
    const float height = bar.height > 0 ? std::max(to_float(bar.height / top) * size.y, scaled(2)) : 0;
    ImGui::GetWindowDrawList()->AddRectFilled({std::round(left), at.y + size.y - height},
                                              {std::round(left + width) - 1, at.y + size.y}, bar.color);
    left += width;
  }
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + size.y}, {at.x + size.x, at.y + size.y + 1},
                                            theme::hovered);
  ImGui::Dummy(size);
}

void share_bar(std::string_view name, std::string_view value, double share, ImU32 color) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float bottom = at.y + ImGui::GetTextLineHeight();
  const float width = std::max(to_float(share) * ImGui::GetContentRegionAvail().x, scaled(2));
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, bottom}, {at.x + width, bottom + scaled(3)}, color);
  fact(name, value);
}

void plot(std::span<const PlotLine> lines, float top) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(40));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(at, {at.x + size.x, at.y + size.y}, theme::well, ImGui::GetStyle().FrameRounding);
  const float inset = scaled(4);
  for (const PlotLine& line : lines) {
    std::vector<ImVec2> corners;
    const float step =
        (size.x - 2 * inset) / static_cast<float>(std::max<std::size_t>(line.values.size(), 2) - 1);
    for (const float value : line.values) {
      corners.emplace_back(at.x + inset + step * static_cast<float>(corners.size()),
                           at.y + size.y - inset - std::min(value / top, 1.0F) * (size.y - 2 * inset));
    }
    list.AddPolyline(corners.data(), static_cast<int>(corners.size()), line.color, 0, scaled(1.2F));
  }
  ImGui::Dummy(size);
}

}  // namespace nearglow
