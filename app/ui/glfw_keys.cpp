#include "app/ui/glfw_keys.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cctype>
#include <cstring>
#include <map>

namespace nearglow {
namespace {

bool has_latin_layout() {
  // Every Latin layout has a plain letter on one of these keys. Others may have signs on some letters' keys.
  const auto is_latin = [](int key) {
    const char* name = glfwGetKeyName(key, 0);
    return name != nullptr && std::strlen(name) == 1 && std::isalpha(name[0]) != 0;
  };
  return is_latin(GLFW_KEY_D) || is_latin(GLFW_KEY_F) || is_latin(GLFW_KEY_J);
}

}  // namespace

std::string key_name(int key, int scancode, bool with_control) {
  static const std::map<int, std::string> names{{GLFW_KEY_ESCAPE, "Escape"},
                                                {GLFW_KEY_ENTER, "Enter"},
                                                {GLFW_KEY_KP_ENTER, "Enter"},
                                                {GLFW_KEY_TAB, "Tab"},
                                                {GLFW_KEY_BACKSPACE, "Backspace"},
                                                {GLFW_KEY_DELETE, "Delete"},
                                                {GLFW_KEY_INSERT, "Insert"},
                                                {GLFW_KEY_LEFT, "Left"},
                                                {GLFW_KEY_RIGHT, "Right"},
                                                {GLFW_KEY_UP, "Up"},
                                                {GLFW_KEY_DOWN, "Down"},
                                                {GLFW_KEY_PAGE_UP, "PageUp"},
                                                {GLFW_KEY_PAGE_DOWN, "PageDown"},
                                                {GLFW_KEY_HOME, "Home"},
                                                {GLFW_KEY_END, "End"},
                                                {GLFW_KEY_F1, "F1"}};
  if (names.contains(key)) return names.at(key);
  if (!with_control) return "";
  if (!has_latin_layout())
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::string{us_character(key, false)} : "";
  const char* letter = glfwGetKeyName(key, scancode);
  return letter != nullptr && std::strlen(letter) == 1 ? letter : "";
}

char us_character(int key, bool with_shift) {
  // GLFW numbers the keys that type by their ASCII codes.
  if (key < GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return 0;
  const auto plain = static_cast<char>(std::tolower(key));
  if (std::isdigit(key) != 0) return with_shift ? '\0' : plain;
  if (has_latin_layout()) return 0;
  return with_shift && key == GLFW_KEY_SLASH ? '?' : plain;
}

}  // namespace nearglow
