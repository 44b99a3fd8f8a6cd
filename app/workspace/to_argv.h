#pragma once

#include <string>
#include <vector>

#include "app/render/renderer.h"
#include "io/load.h"

namespace nearglow {

/// The arguments that show what a viewer shows, in a window or in a picture without the panel.
/// They cannot give its selection.
std::vector<std::string> arguments_for(const Viewer& viewer, const LoadOptions& load_options,
                                       bool as_picture);

/// One line that a shell reads as these words. Words with control characters are in $'...' quotes.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace nearglow
