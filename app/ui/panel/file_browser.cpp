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

void FileBrowser::enter(const fs::path& folder) {
  std::error_code error;
  const fs::path plain = fs::canonical(folder, error);
  folder_ = error ? folder : plain;
  entries_.clear();
  for (fs::directory_iterator item(folder_, error), end; !error && item != end; item.increment(error)) {
    const std::string name = item->path().filename().string();
    if (name.starts_with('.')) continue;
    std::error_code no_size;
    const bool is_folder = item->is_directory(no_size);
    const auto bytes = static_cast<double>(item->file_size(no_size));
    entries_.push_back({item->path(), is_folder, printable(name) + (is_folder ? "/" : ""),
                        no_size ? "" : format_bytes(bytes)});
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : a.name < b.name;
  });
  if (folder_.has_relative_path())
    entries_.insert(entries_.begin(), {folder_.parent_path(), true, "../", ""});
  error_ = error ? error.message() : "";
}

std::optional<fs::path> FileBrowser::draw_entries() const {
  std::optional<fs::path> clicked;
  ImGui::BeginChild(ImGui::GetID(folder_.string().c_str()), {0, -ImGui::GetFrameHeightWithSpacing()});
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(entries_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      if (list_item(i, entry.name, entry.is_folder ? theme::cool : theme::text, entry.size))
        clicked = entry.path;
    }
  }
  ImGui::EndChild();
  return clicked;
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

  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  const std::optional<std::string> typed = text_box("##path", "Type a path, or choose below");
  std::optional<fs::path> chosen = draw_entries();
  if (typed) chosen = folder_ / with_home(*typed);
  if (choice("close", std::array{"Cancel"}, std::nullopt) || ImGuiHost::escape_pressed()) is_open_ = false;
  ImGui::End();

  if (!chosen) return std::nullopt;
  if (std::error_code ignored; fs::is_directory(*chosen, ignored)) {
    enter(*chosen);
    return std::nullopt;
  }
  is_open_ = false;
  return chosen->string();
}

}  // namespace nearglow
