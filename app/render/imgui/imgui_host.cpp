#include "app/render/imgui/imgui_host.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <utility>

#include "app/render/imgui/fonts.h"
#include "app/render/imgui/theme.h"

namespace nearglow {
namespace {

/// The keys that a text box uses, by KeyPressed's names.
constexpr auto imgui_keys =
    std::to_array<std::pair<std::string_view, ImGuiKey>>({{"Escape", ImGuiKey_Escape},
                                                          {"Enter", ImGuiKey_Enter},
                                                          {"Tab", ImGuiKey_Tab},
                                                          {"Backspace", ImGuiKey_Backspace},
                                                          {"Delete", ImGuiKey_Delete},
                                                          {"Insert", ImGuiKey_Insert},
                                                          {"Left", ImGuiKey_LeftArrow},
                                                          {"Right", ImGuiKey_RightArrow},
                                                          {"Up", ImGuiKey_UpArrow},
                                                          {"Down", ImGuiKey_DownArrow},
                                                          {"Home", ImGuiKey_Home},
                                                          {"End", ImGuiKey_End},
                                                          {"a", ImGuiKey_A},
                                                          {"c", ImGuiKey_C},
                                                          {"v", ImGuiKey_V},
                                                          {"x", ImGuiKey_X},
                                                          {"y", ImGuiKey_Y},
                                                          {"z", ImGuiKey_Z}});

ImGuiHost& current_host() {
  return *static_cast<ImGuiHost*>(ImGui::GetIO().UserData);
}

#if IMGUI_VERSION_NUM < 18900
void set_pointer(glm::vec2 px) {
  ImGui::GetIO().MousePos = {px.x, px.y};
}
void set_button(int button, bool is_down) {
  ImGui::GetIO().MouseDown[button] = is_down;
}
void add_wheel(glm::vec2 notches) {
  ImGui::GetIO().MouseWheelH += notches.x;
  ImGui::GetIO().MouseWheel += notches.y;
}
void set_key(std::size_t key, bool is_down) {
  ImGui::GetIO().KeyMap[imgui_keys.at(key).second] = static_cast<int>(key);
  ImGui::GetIO().KeysDown[key] = is_down;
}
void set_modifiers(bool control, bool shift) {
  ImGui::GetIO().KeyCtrl = control;
  ImGui::GetIO().KeyShift = shift;
}
#else
void set_pointer(glm::vec2 px) {
  ImGui::GetIO().AddMousePosEvent(px.x, px.y);
}
void set_button(int button, bool is_down) {
  ImGui::GetIO().AddMouseButtonEvent(button, is_down);
}
void add_wheel(glm::vec2 notches) {
  ImGui::GetIO().AddMouseWheelEvent(notches.x, notches.y);
}
void set_key(std::size_t key, bool is_down) {
  ImGui::GetIO().AddKeyEvent(imgui_keys.at(key).second, is_down);
}
void set_modifiers(bool control, bool shift) {
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, control);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
}
#endif

}  // namespace

ImGuiHost::ImGuiHost() : fonts_(std::make_unique<Fonts>()) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // A blinking caret would keep the window awake.
  io.UserData = this;
#if IMGUI_VERSION_NUM >= 18700
  // Otherwise ImGui holds input back for later frames, which a sleeping window never draws.
  io.ConfigInputTrickleEventQueue = false;
#endif
#if IMGUI_VERSION_NUM < 19110
  auto [paste, copy] = std::tie(io.GetClipboardTextFn, io.SetClipboardTextFn);
#else
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  auto [paste, copy] = std::tie(platform.Platform_GetClipboardTextFn, platform.Platform_SetClipboardTextFn);
#endif
  paste = [](auto*) { return (current_host().pasted_ = current_host().read_clipboard()).c_str(); };
  copy = [](auto*, const char* text) { current_host().write_clipboard(text); };
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiHost::~ImGuiHost() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

bool ImGuiHost::is_ready_for(const Input& input) const {
  if (key_down_ || has_click_) return false;
  if (std::holds_alternative<KeyPressed>(input)) return !has_text_ && !had_key_;
  return !has_text_ || !std::holds_alternative<Pressed>(input);
}

void ImGuiHost::feed(const Input& input) {
  const auto change_button = [&](Button button, bool is_down) {
    const int number = button == Button::left ? 0 : button == Button::right ? 1 : 2;
    has_click_ = std::exchange(buttons_down_.at(number), is_down) != is_down;
    set_button(number, is_down);
  };
  if (const auto* moved = std::get_if<CursorMoved>(&input)) set_pointer(moved->px);
  if (std::holds_alternative<CursorLeft>(input) && !buttons_down_[0]) set_pointer(glm::vec2(-FLT_MAX));
  if (const auto* scrolled = std::get_if<Scrolled>(&input))
    add_wheel({scrolled->sideways, scrolled->notches});
  if (const auto* released = std::get_if<Released>(&input)) change_button(released->button, false);
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    set_pointer(pressed->px);
    set_modifiers(pressed->with_control, pressed->with_shift);
    change_button(pressed->button, true);
  }
  if (const auto* typed = std::get_if<Typed>(&input)) {
    ImGui::GetIO().AddInputCharacter(typed->character);
    has_text_ = true;
  }
  const auto* key = std::get_if<KeyPressed>(&input);
  for (std::size_t i = 0; i < imgui_keys.size() && key != nullptr; ++i) {
    if (imgui_keys.at(i).first != key->name) continue;
    set_modifiers(key->with_control, key->with_shift);
    set_key(key_down_.emplace(i), true);
  }
}

void ImGuiHost::begin_frame(const Viewport& viewport) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(viewport.size_px.x), static_cast<float>(viewport.size_px.y)};
  io.DeltaTime = std::max(to_float(std::exchange(since_frame_, {}).seconds()), 1e-6F);
  if (viewport.scale != std::exchange(scale_, viewport.scale) || fonts_->lacks_some()) {
    fonts_->load(std::round(font_size * scale_));
    apply_theme(scale_);
#if IMGUI_VERSION_NUM < 19200
    // The back end makes the font's texture along with its other objects.
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
#endif
  }
  controls_.clear();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void ImGuiHost::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  had_key_ = key_down_.has_value();
  if (had_key_) set_key(*std::exchange(key_down_, std::nullopt), false);
  if (!buttons_down_[0]) set_modifiers(false, false);
  has_text_ = has_click_ = false;
}

void ImGuiHost::draw_frame(const Viewport& viewport, const std::function<void()>& draw) {
  begin_frame(viewport);
  draw();
  end_frame();
}

void ImGuiHost::draw_still(const Viewport& viewport, const std::function<void()>& draw) {
  // Other characters have other widths, which may bring more of a long text into view.
  for (int tries = 1;; ++tries) {
    begin_frame(viewport);
    draw();
    if (!fonts_->lacks_some() || tries == 4) return end_frame();
    ImGui::EndFrame();
  }
}

bool ImGuiHost::is_busy() const {
  return fonts_->lacks_some();
}

void ImGuiHost::want_characters(std::string_view text) {
  current_host().fonts_->want(text);
}

void ImGuiHost::add_control(std::string_view label, glm::dvec2 centre_px) {
  current_host().controls_.push_back({std::string(label), centre_px});
}

bool ImGuiHost::escape_pressed() {
  const std::optional<std::size_t>& key = current_host().key_down_;
  return key && imgui_keys.at(*key).second == ImGuiKey_Escape;
}

}  // namespace nearglow
