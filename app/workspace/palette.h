#pragma once

#include <string_view>

#include "core/style.h"
#include "dataset/coloring.h"

namespace nearglow {

inline constexpr std::array color_map_names{"meadow", "ember", "tide", "glacier"};

/// A map from assets/colormaps, whose stops are blended in a perceptual space.
Palette palette_of(std::string_view color_map);

/// The colour of each of a colouring's codes. Numbers take theirs from `color_map`.
Palette palette_of(const Coloring& coloring, std::string_view color_map);

}  // namespace nearglow
