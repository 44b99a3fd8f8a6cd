#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <string_view>

namespace nearglow {

/// Evenly spaced sRGB colours, each channel from 0 to 1.
using ColorMap = std::array<glm::vec3, 256>;

inline constexpr std::array color_map_names{"meadow", "ember", "tide", "glacier"};

/// From lightness, chroma and hue in degrees. A colour that sRGB lacks is clipped.
glm::vec3 srgb_from_oklch(glm::vec3 lch);

/// A map from assets/colormaps, whose stops are blended in a perceptual space.
ColorMap load_color_map(std::string_view name);

}  // namespace nearglow
