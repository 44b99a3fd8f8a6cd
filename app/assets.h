#pragma once

#include <string_view>

namespace nearglow {

/// The bytes of a file from shaders/ or assets/, which the build puts into the program.
std::string_view asset(std::string_view path);

}  // namespace nearglow
