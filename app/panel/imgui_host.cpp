#include "app/panel/imgui_host.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/assets.h"
#include "app/panel/theme.h"

namespace nearglow {
namespace {

/// Latin, Greek and Cyrillic, then punctuation.
constexpr std::array<ImWchar, 7> glyph_ranges{0x20, 0x52F, 0x1E00, 0x1EFF, 0x2010, 0x2027, 0};

void load_font(float size_px) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig config;
  config.SizePixels = size_px;
  config.OversampleH = 2;
  if (const std::string_view font = asset("font"); !font.empty()) {
    config.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), size_px,
                               &config, glyph_ranges.data());
  } else {
    atlas.AddFontDefault(&config);
  }
#if IMGUI_VERSION_NUM < 19200
  // The back end makes the font's texture along with its other objects.
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
#endif
}

}  // namespace

ImGuiHost::ImGuiHost(const Window& window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // A blinking caret would keep the window awake.
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiHost::~ImGuiHost() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImGuiHost::set_scale(float display_scale, float px_per_unit) {
  display_scale_ = display_scale;
  // ImGui lays out in the window's units, and the font is drawn at the framebuffer's resolution.
  load_font(std::round(font_size * display_scale));
  apply_theme(display_scale / px_per_unit);
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().FontGlobalScale = 1 / px_per_unit;
#else
  ImGui::GetStyle().FontScaleMain = 1 / px_per_unit;
#endif
}

void ImGuiHost::begin_frame(float display_scale, std::optional<glm::dvec2> pointer_px) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 19200
  if (display_scale_ == 0) io.Fonts->Build();
#endif
  ImGui_ImplGlfw_NewFrame();
  const float px_per_unit = io.DisplayFramebufferScale.x;
  if (display_scale != display_scale_) set_scale(display_scale, px_per_unit);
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

void ImGuiHost::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool escape_pressed() {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
  return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
}

bool ImGuiHost::is_key_down() const {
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
