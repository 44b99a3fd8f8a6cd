#include "app/render/imgui/imgui_host.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <utility>

#include "app/render/imgui/fonts.h"
#include "app/render/imgui/theme.h"
#include "core/error.h"

namespace nearglow {
namespace {

/// The keys that a text box uses, by KeyPressed's names.
constexpr auto imgui_keys =
    std::to_array<std::pair<std::string_view, ImGuiKey>>({{"Escape", ImGuiKey_Escape},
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

/// ImGui takes this long to lay out a new window and move the keyboard to one of its text boxes.
constexpr int frames_to_move_focus = 3;

ImGuiHost& current_host() {
  return *static_cast<ImGuiHost*>(ImGui::GetIO().UserData);
}

}  // namespace

ImGuiHost::ImGuiHost() : fonts_(std::make_unique<Fonts>()), context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // A blinking caret would keep the window awake.
  io.UserData = this;
#if IMGUI_VERSION_NUM >= 18700
  // Otherwise ImGui holds input back for later frames, which a sleeping window never draws.
  io.ConfigInputTrickleEventQueue = false;
#endif
  const auto paste = [](auto*) { return (current_host().pasted_ = current_host().read_clipboard()).c_str(); };
  const auto copy = [](auto*, const char* text) { current_host().write_clipboard(text); };
#if IMGUI_VERSION_NUM < 19110
  io.GetClipboardTextFn = paste;
  io.SetClipboardTextFn = copy;
#else
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
#endif
  if (ImGui_ImplOpenGL3_Init("#version 330 core")) return;
  ImGui::DestroyContext();
  throw Error("text cannot be drawn, because OpenGL's functions could not be loaded. Install libgl1");
}

ImGuiHost::~ImGuiHost() {
  ImGui::SetCurrentContext(context_);
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

bool ImGuiHost::is_ready_for(const Input& input) const {
  if (!key_.name.empty() || has_click_ || frames_to_focus_ > 0) return false;
  if (std::holds_alternative<KeyPressed>(input)) return !has_text_ && !had_key_;
  return !has_text_ || !std::holds_alternative<Pressed>(input);
}

void ImGuiHost::feed(const Input& input) {
  const auto set_button = [&](Button button, bool is_down) {
    has_click_ = std::exchange(buttons_down_.at(static_cast<int>(button)), is_down) != is_down;
  };
  if (const auto* moved = std::get_if<CursorMoved>(&input)) pointer_px_ = moved->px;
  if (std::holds_alternative<CursorLeft>(input) && !buttons_down_[0]) pointer_px_ = glm::vec2(-FLT_MAX);
  if (const auto* scrolled = std::get_if<Scrolled>(&input))
    wheel_ += glm::vec2(scrolled->sideways, scrolled->notches);
  if (const auto* released = std::get_if<Released>(&input)) set_button(released->button, false);
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    pointer_px_ = pressed->px;
    key_ = {"", pressed->with_control, pressed->with_shift};
    set_button(pressed->button, true);
  }
  if (const auto* key = std::get_if<KeyPressed>(&input)) key_ = *key;
  if (const auto* typed = std::get_if<Typed>(&input)) {
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().AddInputCharacter(typed->character);
    has_text_ = true;
  }
}

void ImGuiHost::hand_over_input() {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18900
  io.MousePos = {pointer_px_.x, pointer_px_.y};
  std::ranges::copy(buttons_down_, io.MouseDown);
  io.MouseWheelH = wheel_.x;
  io.MouseWheel = wheel_.y;
  io.KeyCtrl = key_.with_control;
  io.KeyShift = key_.with_shift;
  for (const auto& [name, key] : imgui_keys) {
    io.KeysDown[io.KeyMap[key] = key % 512] = name == key_.name;
  }
#else
  io.AddMousePosEvent(pointer_px_.x, pointer_px_.y);
  for (int button = 0; button < 3; ++button) {
    io.AddMouseButtonEvent(button, buttons_down_.at(button));
  }
  io.AddMouseWheelEvent(wheel_.x, wheel_.y);
  io.AddKeyEvent(ImGuiMod_Ctrl, key_.with_control);
  io.AddKeyEvent(ImGuiMod_Shift, key_.with_shift);
  for (const auto& [name, key] : imgui_keys) {
    io.AddKeyEvent(key, name == key_.name);
  }
#endif
  wheel_ = {};
}

void ImGuiHost::begin_frame(const Viewport& viewport) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(viewport.size_px.x), static_cast<float>(viewport.size_px.y)};
  io.DeltaTime = std::max(to_float(std::exchange(since_frame_, {}).seconds()), 1e-6F);
  ImGui_ImplOpenGL3_NewFrame();
  if (viewport.scale != std::exchange(scale_, viewport.scale) || fonts_->lacks_some()) {
    fonts_->load(std::round(font_size * scale_), std::round(title_font_size * scale_));
    ground_ = 0;
#if IMGUI_VERSION_NUM < 19200
    // Only the texture: if its buffers are made again too, 1.86 still goes by their old sizes.
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
  }
  if (theme::ground != std::exchange(ground_, theme::ground)) apply_theme(scale_);
  controls_.clear();
  hand_over_input();
  ImGui::NewFrame();
}

void ImGuiHost::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  frames_to_focus_ = key_.name == "Tab" ? frames_to_move_focus : std::max(frames_to_focus_ - 1, 0);
  had_key_ = !std::exchange(key_.name, "").empty();
  if (!buttons_down_[0]) key_ = {};
  has_text_ = has_click_ = keeps_keyboard_ = false;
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
  return fonts_->lacks_some() || frames_to_focus_ > 0;
}

void ImGuiHost::want_characters(std::string_view text) {
  current_host().fonts_->want(text);
}

ImFont* ImGuiHost::title_font() {
  return current_host().fonts_->title_font();
}

void ImGuiHost::add_control(std::string_view label, glm::dvec2 centre_px) {
  current_host().controls_.push_back({std::string(label), centre_px});
}

bool ImGuiHost::key_pressed(std::string_view name) {
  return current_host().key_.name == name;
}

void ImGuiHost::await_focus() {
  current_host().frames_to_focus_ = frames_to_move_focus + 1;
}

void ImGuiHost::keep_keyboard() {
  current_host().keeps_keyboard_ = true;
}

void ImGuiHost::release_keyboard_after_enter() {
  if (key_pressed("Enter") && !current_host().keeps_keyboard_) release_keyboard();
}

void ImGuiHost::release_keyboard() {
  ImGui::SetWindowFocus(nullptr);
}

}  // namespace nearglow
