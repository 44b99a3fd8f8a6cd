#pragma once

#include <string>
#include <string_view>

namespace nearglow {

/// Writes a file under a temporary name and then renames it, so that a failure leaves what was there before.
/// Throws an Error that names the file and the cause.
void save_file(const std::string& path, std::string_view bytes);

}  // namespace nearglow
