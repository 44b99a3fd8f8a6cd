#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/ui/panel/lists.h"
#include "io/sets/paths.h"

namespace nearglow {

/// A dialog for choosing a file to open or to write. It is drawn by ImGui, so it needs nothing from the
/// desktop.
class FileBrowser {
 public:
  struct Request {
    std::string title;

    /// Gets the chosen path, or to open, perhaps several or a folder. If it throws an Error, the dialog stays
    /// and shows that.
    std::function<void(const Paths&)> take;

    /// Where to start, or empty for the folder that was last looked at.
    std::filesystem::path folder;

    /// To open: files that are listed first.
    std::vector<std::filesystem::path> recent;

    /// To write: the name that Enter alone takes, and what makes a typed path whole or throws an Error.
    std::string suggested;
    std::function<std::string(const std::string&)> check;

    /// Controls of the caller's own, on one line.
    std::function<void()> draw_options;
  };

  void open(Request request);
  bool is_open() const { return is_open_; }
  bool has_been_used() const { return !folder_.empty(); }
  void draw();

  /// Opens it again as it was, with the reason why the chosen file would not do.
  void reopen(const std::string& error);

 private:
  bool writes() const { return request_.check != nullptr; }
  void enter(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& recent = {});
  std::filesystem::path typed_path() const;
  std::optional<std::filesystem::path> draw_list(float height);
  void choose(const std::filesystem::path& path, bool may_replace);
  void hand_over(const Paths& paths);
  void toggle_tick(std::size_t line);
  Paths ticked_or_folder() const;
  void draw_opening_buttons();

  Request request_;
  bool is_open_ = false;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> paths_;  ///< One for each line.
  std::vector<SearchableList::Line> lines_;
  std::size_t recent_lines_ = 0;
  std::set<std::filesystem::path> ticked_;
  SearchableList list_;
  std::string error_;
  std::optional<std::filesystem::path> to_replace_;  ///< While the user is asked about it.
};

}  // namespace nearglow
