#pragma once

#include <string_view>

namespace nearglow {

/// Throws an Error with a way to convert the file if `head` has the magic bytes of a format that is not read.
/// Those that could also be a table's text count only if it `is_binary`.
void refuse_other_signatures(std::string_view head, bool is_binary);

}  // namespace nearglow
