#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/panel/lists.h"

namespace nearglow {

/// A typed path, with the home folder in place of a ~ at its start.
std::filesystem::path with_home(const std::string& typed);

/// A dialog for choosing a file. It is drawn by ImGui, so it needs nothing from the desktop.
class FileBrowser {
 public:
  /// Shows the folder that was last looked at, or at first the one that holds `near`.
  void open(const std::filesystem::path& near);

  bool is_open() const { return is_open_; }

  /// Returns the path that was chosen in this frame.
  std::optional<std::string> draw();

  /// Opens it again as it was, with the reason why the chosen file would not do.
  void reopen(const std::string& error);

 private:
  void enter(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> draw_list();

  bool is_open_ = false;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> paths_;  ///< One for each line.
  std::vector<SearchableList::Line> lines_;
  SearchableList list_;
  std::string error_;
};

}  // namespace nearglow
