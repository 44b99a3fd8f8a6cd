#include "app/ui/panel/text_input.h"

#include "app/render/imgui/imgui_host.h"
#include "app/ui/panel/widgets.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {

bool text_field(const char* id, const char* hint, std::string& text, bool takes_focus) {
  const auto resize = [](ImGuiInputTextCallbackData* data) {
    auto& edited = *static_cast<std::string*>(data->UserData);
    edited.resize(data->BufTextLen);
    data->Buf = edited.data();
    return 0;
  };
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (takes_focus) {
    ImGuiHost::await_focus();
    ImGui::SetWindowFocus();  // ImGui 1.90.1 moves the keyboard only within the window that has it.
    ImGui::SetKeyboardFocusHere();
    ImGui::SetScrollHereY();
  }
  std::string given = text;
  ImGui::InputTextWithHint(id, hint, text.data(), text.size() + 1, ImGuiInputTextFlags_CallbackResize, resize,
                           &text);
  // A frame after a box loses the keyboard, newer versions of ImGui write its text back over any change
  // since.
  if (!ImGui::IsItemActive() && !ImGuiHost::key_pressed("Escape")) text = std::move(given);
  label_item(hint);
  ImGuiHost::want_characters(text);
  return ImGui::IsItemActive() && ImGuiHost::key_pressed("Enter");
}

void submit(TextEntry& entry, const std::function<void()>& take) {
  try {
    entry.error.clear();
    take();
  } catch (const Error& error) {
    entry.error = error.what();
    ImGuiHost::keep_keyboard();
  }
}

void text_entry(const char* id, const char* hint, TextEntry& entry, const std::function<void()>& take,
                bool takes_focus) {
  const std::string before = entry.text;
  const bool entered = text_field(id, hint, entry.text, takes_focus);
  if (entry.text != before) entry.error.clear();
  if (entered) submit(entry, take);
  if (entry.error.empty()) return;
  paragraph(printable(entry.error), theme::alarm);
  if (ImGuiHost::key_pressed("Enter")) scroll_to_last_item();
}

}  // namespace nearglow
