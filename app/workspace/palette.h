#pragma once

#include <string_view>

#include "core/style.h"
#include "dataset/coloring.h"

namespace nearglow {

/// One of color_map_names, over all 256 values.
Palette palette_of(std::string_view color_map);

/// The colour of each of a colouring's codes. Numbers take theirs from `color_map`.
Palette palette_of(const Coloring& coloring, std::string_view color_map);

}  // namespace nearglow
