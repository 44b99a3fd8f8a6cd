#pragma once

#include <string_view>

namespace nearglow {

/// Throws the Error for a file of a known kind, such as "a VTK file", that is not read.
[[noreturn]] void refuse_format(std::string_view kind, std::string_view advice);

/// Throws it if `text` starts as a file of some format that has lines of numbers, but is no table.
void refuse_other_text_formats(std::string_view text);

}  // namespace nearglow
