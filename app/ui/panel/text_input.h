#pragma once

#include <functional>
#include <string>

namespace nearglow {

/// A box that edits `text`. True once the user presses Enter, which ends the typing unless the caller then
/// calls ImGuiHost::keep_keyboard().
bool text_field(const char* id, const char* hint, std::string& text, bool takes_focus = false);

struct TextEntry {
  std::string text;
  std::string error;  ///< Why the text was rejected, until it is changed.
};

/// A box that calls `take` on Enter. If that throws an Error, the box keeps its text and the keyboard, and
/// shows the reason below.
void text_entry(const char* id, const char* hint, TextEntry& entry, const std::function<void()>& take,
                bool takes_focus = false);

/// Calls `take`, as Enter in the entry's box does.
void submit(TextEntry& entry, const std::function<void()>& take);

}  // namespace nearglow
