#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nearglow {

/// A text box over a list, which it filters as the user types. The arrows move through the list, and Enter or
/// a click chooses. The box has the keyboard for as long as it is drawn.
class SearchableList {
 public:
  struct Line {
    std::string name;  ///< Safe to show.
    ImU32 color;
    std::string detail;
  };

  SearchableList() = default;
  /// If the lines' names change only with a restart, they are searched only when the text changes.
  explicit SearchableList(bool has_fixed_names) : has_fixed_names_(has_fixed_names) {}

  /// Empties the box, and highlights a line.
  void restart(std::size_t highlighted = 0);

  void take_focus();

  /// Returns the line that was chosen. `height` is that of the lines, as ImGui::BeginChild takes it. If it
  /// `takes_new_names`, no line is highlighted until the arrows are used.
  std::optional<std::size_t> draw(const char* hint, const std::vector<Line>& lines, float height,
                                  bool takes_new_names = false);

  const std::string& typed() const { return typed_; }
  /// Whether the arrows have been used since the last typing.
  bool has_moved() const { return has_moved_; }

 private:
  /// Whole names first, then those that start with the text, then those that hold it.
  std::vector<std::size_t> matches(const std::vector<Line>& lines) const;
  void follow_keys(int count);

  bool has_fixed_names_ = false;
  std::string typed_;
  std::optional<std::string> searched_;  ///< The text that `shown_` is for.
  std::vector<std::size_t> shown_;
  int highlighted_ = 0;  ///< Among the matches.
  int restarts_ = 0;
  bool takes_focus_ = true;
  bool has_moved_ = false;
  int frames_to_scroll_ = 0;
};

struct MenuStyle {
  const char* none = nullptr;  ///< A first line, which counts as one past the last item.
  /// If set, many items may be chosen, and the menu stays open.
  std::function<bool(std::size_t)> is_ticked;
};

/// A bar with a name and what is chosen, which opens a SearchableList. Returns the item that was chosen.
std::optional<std::size_t> menu(const char* name, std::string_view shown,
                                const std::vector<std::string>& items, const MenuStyle& style = {});

}  // namespace nearglow
