#include "app/render/imgui/imgui_host.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/render/imgui/fonts.h"
#include "app/render/imgui/theme.h"

namespace nearglow {

ImGuiHost::ImGuiHost(glm::ivec2 size_px) : fonts_(std::make_unique<Fonts>()) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // A blinking caret would keep the window awake.
  io.DisplaySize = {static_cast<float>(size_px.x), static_cast<float>(size_px.y)};
  io.UserData = fonts_.get();
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiHost::ImGuiHost(const Window& window) : ImGuiHost(window.size_px()) {
  window_ = &window;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
}

ImGuiHost::~ImGuiHost() {
  ImGui_ImplOpenGL3_Shutdown();
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImGuiHost::set_scale(float display_scale, float px_per_unit) {
  display_scale_ = display_scale;
  // ImGui lays out in the window's units, and the font is drawn at the framebuffer's resolution.
  fonts_->load(std::round(font_size * display_scale));
  apply_theme(display_scale / px_per_unit);
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().FontGlobalScale = 1 / px_per_unit;
  // The back end makes the font's texture along with its other objects.
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
#else
  ImGui::GetStyle().FontScaleMain = 1 / px_per_unit;
#endif
}

void ImGuiHost::begin_frame(float display_scale, std::optional<glm::dvec2> pointer_px) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 19200
  if (display_scale_ == 0) io.Fonts->Build();
#endif
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
    hold_quick_keys();
  }
  const float px_per_unit = io.DisplayFramebufferScale.x;
  if (display_scale != display_scale_ || fonts_->lacks_some()) set_scale(display_scale, px_per_unit);
  ImGui_ImplOpenGL3_NewFrame();

  // The back end does not know of a pointer that was already inside when the window opened.
  if (pointer_px) {
    const glm::vec2 position = glm::vec2(*pointer_px) / px_per_unit;
#if IMGUI_VERSION_NUM < 18700
    io.MousePos = {position.x, position.y};
#else
    io.AddMousePosEvent(position.x, position.y);
#endif
  }
  ImGui::NewFrame();
}

/// Before 1.87 ImGui looks at the keys once a frame, and misses one that went down and up in between.
void ImGuiHost::hold_quick_keys() {
#if IMGUI_VERSION_NUM < 18700
  ImGuiIO& io = ImGui::GetIO();
  const auto hold = [&](bool& is_down) {
    if (!std::exchange(is_down, true)) held_.push_back(&is_down);
  };
  for (const Window::Stroke& stroke : window_->strokes()) {
    hold(io.KeysDown[stroke.key]);
    if (stroke.with_control) hold(io.KeyCtrl);
  }
#endif
}

void ImGuiHost::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  for (bool* is_down : std::exchange(held_, {})) {
    *is_down = false;
  }
}

void ImGuiHost::draw_once(float display_scale, const std::function<void()>& draw) {
  begin_frame(display_scale, std::nullopt);
  draw();
  // Other characters have other widths, which may bring more of a long text into view.
  for (int again = 0; again < 3 && fonts_->lacks_some(); ++again) {
    ImGui::EndFrame();
    begin_frame(display_scale, std::nullopt);
    draw();
  }
  end_frame();
}

void want_characters(std::string_view text) {
  static_cast<Fonts*>(ImGui::GetIO().UserData)->want(text);
}

bool escape_pressed() {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
  return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
}

bool ImGuiHost::is_busy() const {
  if (fonts_->lacks_some()) return true;
  if (!ImGui::GetIO().WantTextInput) return false;
#if IMGUI_VERSION_NUM < 18700
  const auto& keys = ImGui::GetIO().KeysDown;
  return std::find(std::begin(keys), std::end(keys), true) != std::end(keys);
#else
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    if (ImGui::IsKeyDown(static_cast<ImGuiKey>(key))) return true;
  }
  return false;
#endif
}

}  // namespace nearglow
