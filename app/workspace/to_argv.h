#pragma once

#include "app/workspace/view_spec.h"

namespace nearglow {

/// The flags that give these specs.
std::vector<std::string> to_argv(const SourceSpec& source, const ViewSpec& view);

/// One line that a shell reads as these words. Words with control characters are in $'...' quotes.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace nearglow
