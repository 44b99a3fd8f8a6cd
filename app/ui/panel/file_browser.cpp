#include "app/ui/panel/file_browser.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/session.h"
#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {

namespace fs = std::filesystem;

namespace {

/// A typed path, with the home folder in place of a ~ at its start.
fs::path with_home(const std::string& typed) {
  const char* home = std::getenv("HOME");
  return home != nullptr && (typed == "~" || typed.starts_with("~/")) ? home + typed.substr(1) : typed;
}

}  // namespace

void FileBrowser::open(Request request) {
  request_ = std::move(request);
  enter(!request_.folder.empty() ? request_.folder : !folder_.empty() ? folder_ : ".", request_.recent);
  is_open_ = true;
}

void FileBrowser::reopen(const std::string& error) {
  is_open_ = true;
  error_ = printable(error);
  list_.take_focus();
}

void FileBrowser::enter(const fs::path& folder, const std::vector<fs::path>& recent) {
  std::error_code error;
  const fs::path plain = fs::canonical(folder, error);
  folder_ = error ? folder : plain;
  std::vector<std::pair<bool, fs::path>> found;  // Folders come first.
  for (fs::directory_iterator item(folder_, error), end; !error && item != end; item.increment(error)) {
    std::error_code unknown;
    if (!item->path().filename().string().starts_with('.'))
      found.emplace_back(!item->is_directory(unknown), item->path());
  }
  std::ranges::sort(found);
  paths_.clear();
  ticked_.clear();
  recent_lines_ = recent.size();
  lines_.clear();
  for (const fs::path& path : recent) {
    paths_.push_back(path);
    lines_.push_back({printable(path.filename().string()), theme::glow,
                      "recent, in " + printable(path.parent_path().string())});
  }
  if (folder_.has_relative_path()) {
    paths_.push_back(folder_.parent_path());
    lines_.push_back({"../", theme::cool});
  }
  for (const auto& [is_file, path] : found) {
    std::error_code no_size;
    const auto bytes = static_cast<double>(fs::file_size(path, no_size));
    paths_.push_back(path);
    lines_.push_back({printable(path.filename().string()) + (is_file ? "" : "/"),
                      is_file ? theme::text : theme::cool, no_size ? "" : format_bytes(bytes)});
  }
  error_ = error ? error.message() : "";
  to_replace_.reset();
  list_.restart();
}

fs::path FileBrowser::typed_path() const {
  return folder_ / with_home(list_.typed().empty() ? request_.suggested : list_.typed());
}

std::optional<fs::path> FileBrowser::draw_list(float height) {
  const std::string before = list_.typed();
  const std::string hint =
      writes() ? printable(request_.suggested) : "Type a name or a path. Ctrl+click chooses several";
  const std::optional<std::size_t> line =
      list_.draw(hint.c_str(), lines_, height, /*takes_new_names=*/writes());
  if (list_.typed() != before) {
    to_replace_.reset();
    error_.clear();
  }
  if (line && !writes() && ImGui::GetIO().KeyCtrl) {
    toggle_tick(*line);
    return std::nullopt;
  }
  if (ImGuiHost::key_pressed("Enter") && !ticked_.empty()) {
    hand_over(ticked_or_folder());
    return std::nullopt;
  }
  if (ImGuiHost::key_pressed("Enter") && !(line && list_.has_moved())) {
    const fs::path typed = typed_path();
    if (std::error_code ignored; writes() || (!list_.typed().empty() && fs::exists(typed, ignored)))
      return typed;
    if (!line) error_ = "There is no " + printable(typed.string());
  }
  // A recent folder is opened, and any other is entered.
  if (line && *line < recent_lines_) hand_over(paths_[*line].string());
  return line && *line >= recent_lines_ ? std::optional(paths_[*line]) : std::nullopt;
}

void FileBrowser::choose(const fs::path& path, bool may_replace) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return enter(path);
  try {
    const std::string whole = writes() ? request_.check(path.string()) : path.string();
    if (writes() && !may_replace && fs::exists(whole, ignored)) {
      const std::vector<std::string> names =
          is_session_path(whole) ? annotation_names_in(whole) : std::vector<std::string>();
      error_ = names.empty() ? "" : printable("It has the annotations " + listed(names) + ".");
      to_replace_ = whole;
      return;
    }
    hand_over(whole);
  } catch (const Error& error) {
    reopen(error.what());
  }
}

void FileBrowser::toggle_tick(std::size_t line) {
  const bool is_ticked = ticked_.insert(paths_[line]).second;
  if (!is_ticked) ticked_.erase(paths_[line]);
  std::string& detail = lines_[line].detail;
  constexpr std::string_view mark = "chosen   ";
  detail = is_ticked ? std::string(mark) + detail : detail.substr(detail.starts_with(mark) ? mark.size() : 0);
}

Paths FileBrowser::ticked_or_folder() const {
  std::error_code ignored;
  const fs::path folder =
      !list_.typed().empty() && fs::is_directory(typed_path(), ignored) ? typed_path() : folder_;
  return ticked_.empty() ? Paths(folder.string())
                         : Paths(std::vector<std::string>(ticked_.begin(), ticked_.end()));
}

void FileBrowser::draw_opening_buttons() {
  const std::string open = ticked_.empty() ? "Open this folder" : "Open " + counted(ticked_.size(), "file");
  const auto answer = choice("close", std::array{open.c_str(), "Cancel"}, std::nullopt);
  if (answer == 0) hand_over(ticked_or_folder());
  if (answer == 1) is_open_ = false;
}

void FileBrowser::hand_over(const Paths& paths) {
  try {
    request_.take(paths);
  } catch (const Error& error) {
    return reopen(error.what());
  }
  is_open_ = false;
  ImGuiHost::release_keyboard();
}

void FileBrowser::draw() {
  if (!is_open_) return;
  begin_dialog("Files", {520, 480});
  paragraph(request_.title + " in " + printable(folder_.string()), theme::glow);
  if (to_replace_)
    paragraph(printable(to_replace_->filename().string()) + " is there already.", theme::alarm);
  if (!error_.empty()) paragraph(error_, theme::alarm);
  std::optional<fs::path> chosen =
      draw_list((request_.draw_options ? -2.0F : -1.0F) * ImGui::GetFrameHeightWithSpacing());
  if (request_.draw_options) request_.draw_options();

  bool replaces = false;
  if (to_replace_) {
    const auto answer = choice("replace", std::array{"Replace it", "Keep it"}, std::nullopt);
    replaces = answer == 0;
    if (replaces) chosen = to_replace_;
    if (answer) to_replace_.reset();
    if (answer) error_.clear();
  } else if (writes()) {
    const auto answer = choice("close", std::array{"Save", "Cancel"}, std::nullopt);
    if (answer == 0) chosen = typed_path();
    if (answer == 1) is_open_ = false;
  } else {
    draw_opening_buttons();
  }
  if (ImGuiHost::key_pressed("Escape")) is_open_ = false;
  ImGui::End();
  if (chosen) choose(*chosen, replaces);
}

}  // namespace nearglow
