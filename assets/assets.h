#pragma once

#include <string_view>

namespace nearglow {

/// The bytes of a file from shaders/ or assets/, which the build puts into the program. The path "font"
/// gives the panel's font, which is empty if the build found none.
std::string_view asset(std::string_view path);

}  // namespace nearglow
