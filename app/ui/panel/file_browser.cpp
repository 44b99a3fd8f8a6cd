#include "app/ui/panel/file_browser.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {

namespace fs = std::filesystem;

fs::path with_home(const std::string& typed) {
  const char* home = std::getenv("HOME");
  return home != nullptr && (typed == "~" || typed.starts_with("~/")) ? home + typed.substr(1) : typed;
}

void FileBrowser::open(const fs::path& near) {
  std::error_code ignored;
  enter(!folder_.empty() ? folder_
                         : fs::absolute(near.has_parent_path() ? near.parent_path() : ".", ignored));
  is_open_ = true;
}

void FileBrowser::reopen(const std::string& error) {
  is_open_ = true;
  error_ = printable(error);
  list_.take_focus();
}

void FileBrowser::enter(const fs::path& folder) {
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
  paths_.assign(folder_.has_relative_path() ? 1 : 0, folder_.parent_path());
  lines_.assign(paths_.size(), {"../", theme::cool});
  for (const auto& [is_file, path] : found) {
    std::error_code no_size;
    const auto bytes = static_cast<double>(fs::file_size(path, no_size));
    paths_.push_back(path);
    lines_.push_back({printable(path.filename().string()) + (is_file ? "" : "/"),
                      is_file ? theme::text : theme::cool, no_size ? "" : format_bytes(bytes)});
  }
  error_ = error ? error.message() : "";
  list_.restart();
}

std::optional<fs::path> FileBrowser::draw_list() {
  const std::optional<std::size_t> line =
      list_.draw("Type a name or a path", lines_, -ImGui::GetFrameHeightWithSpacing());
  if (ImGuiHost::key_pressed("Enter") && !list_.typed().empty() && !(line && list_.has_moved())) {
    const fs::path typed = folder_ / with_home(list_.typed());
    if (std::error_code ignored; fs::exists(typed, ignored)) return typed;
    if (!line) error_ = "There is no " + printable(typed.string());
  }
  return line ? std::optional(paths_[*line]) : std::nullopt;
}

std::optional<std::string> FileBrowser::draw() {
  if (!is_open_) return std::nullopt;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(scaled(520), display.x), std::min(scaled(480), display.y)});
  ImGui::Begin("Open", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize);
  paragraph(printable(folder_.string()), theme::glow);
  if (!error_.empty()) paragraph(error_, theme::alarm);

  const std::optional<fs::path> chosen = draw_list();
  if (choice("close", std::array{"Cancel"}, std::nullopt) || ImGuiHost::key_pressed("Escape"))
    is_open_ = false;
  ImGui::End();

  if (!chosen) return std::nullopt;
  if (std::error_code ignored; fs::is_directory(*chosen, ignored)) {
    enter(*chosen);
    return std::nullopt;
  }
  is_open_ = false;
  ImGuiHost::release_keyboard();
  return chosen->string();
}

}  // namespace nearglow
