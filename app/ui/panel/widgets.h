#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/render/imgui/theme.h"

/// The panel's own controls. Text that they are given is shown as it is, never read as a format or a label.
namespace nearglow {

/// A size at display scale 1, in pixels.
float scaled(float size);

/// Records the last ImGui item as a Control.
void label_item(std::string_view label);

/// Scrolls the last item into view, if it is below it.
void scroll_to_last_item();

/// Writes a name at the left of a line and a value at its right.
void write_pair(ImVec2 at, float width, std::string_view name, ImU32 name_color, std::string_view value,
                ImU32 color);

/// The panel's first line, with a button at its right. True if that was clicked.
bool title_bar(std::string_view text, const char* button);

/// A heading that folds what is under it. True if that is to be drawn.
bool section(const char* title, bool open_at_first = true, bool must_open = false);

/// Begins a window in the middle of the display, of a size at scale 1. A height of 0 fits its contents.
void begin_dialog(const char* id, ImVec2 size);

/// Wraps at the panel's edge.
void paragraph(std::string_view text, ImU32 color = theme::faint);

/// A name on the left and its value on the right. A value that is too long is cut short.
void fact(std::string_view name, std::string_view value, ImU32 color = theme::text);

/// A bar as wide as the panel, with its name and value written on it. True if it was changed.
bool slider(const char* name, float& value, float least, float most, std::string_view shown,
            bool logarithmic = false);

/// A row of buttons that share the panel's width. Returns the one that was clicked.
std::optional<std::size_t> choice(const char* id, std::span<const char* const> labels,
                                  std::optional<std::size_t> chosen);

/// Numbers from 0 up, which are dragged, or typed after a double click. True if one was changed.
bool number_grid(const char* id, std::vector<std::vector<double>>& rows);

/// One line, with its middle part underlined and in view.
void marked_text(std::string_view before, std::string_view marked, std::string_view after);

/// One line of a list. True if it was clicked.
bool list_item(int index, std::string_view name, ImU32 color, std::string_view detail,
               bool is_highlighted = false);

struct Bar {
  double height;  ///< On any scale from 0.
  ImU32 color;
};

void histogram(std::span<const Bar> bars);

/// A name and a value over a bar that fills `share` of the line.
void share_bar(std::string_view name, std::string_view value, double share, ImU32 color);

struct PlotLine {
  std::span<const float> values;
  ImU32 color;
};

/// Lines on one scale from 0, with the newest value on the right.
void plot(std::span<const PlotLine> lines, float top);

}  // namespace nearglow
