#pragma once

#include <string>

/// GLFW's keys as the shortcuts know them, on any keyboard layout. `key` is a GLFW_KEY_ code, which names a
/// place on a US keyboard.
namespace nearglow {

/// As KeyPressed has it, or nothing for a key that is of no use.
std::string key_name(int key, int scancode, bool with_control);

/// As Typed has it.
char us_character(int key, bool with_shift);

}  // namespace nearglow
