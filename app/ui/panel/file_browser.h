#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

 private:
  struct Entry {
    std::filesystem::path path;
    bool is_folder;
    std::string name;  ///< Safe to show.
    std::string size;
  };

  void enter(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> draw_entries() const;

  bool is_open_ = false;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string error_;
};

}  // namespace nearglow
