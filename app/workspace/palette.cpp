#include "app/workspace/palette.h"

#include <glm/common.hpp>

#include "app/workspace/color_map.h"

namespace nearglow {
namespace {

PackedColor color_of(glm::vec3 color) {
  const glm::vec<3, std::uint8_t> bytes(glm::round(color * 255.0F));
  return color_from_rgb(bytes.r, bytes.g, bytes.b);
}

/// The first ten differ most on a dark ground. The rest step round the hues by the golden angle.
glm::vec3 category_color(std::size_t code) {
  constexpr std::array<glm::vec3, 10> first{{{0.70F, 0.15F, 248},
                                             {0.77F, 0.16F, 58},
                                             {0.78F, 0.19F, 143},
                                             {0.65F, 0.22F, 24},
                                             {0.66F, 0.21F, 303},
                                             {0.92F, 0.18F, 104},
                                             {0.86F, 0.12F, 198},
                                             {0.82F, 0.12F, 348},
                                             {0.58F, 0.09F, 68},
                                             {0.58F, 0.11F, 172}}};
  if (code < first.size()) return srgb_from_oklch(first.at(code));
  return srgb_from_oklch(
      {0.62F + 0.12F * static_cast<float>(code % 3), 0.14F, 137.5F * static_cast<float>(code)});
}

}  // namespace

Palette palette_of(std::string_view color_map) {
  Palette palette;
  std::ranges::transform(load_color_map(color_map), palette.begin(), color_of);
  return palette;
}

Palette palette_of(const Coloring& coloring, std::string_view color_map) {
  Palette palette = palette_of(color_map);
  if (coloring.scale == ColorScale::categories) {
    for (std::size_t code = 0; code < Coloring::last_code; ++code) {
      palette.at(code) = color_of(category_color(code));
    }
    palette[Coloring::last_code] = color_from_rgb(196, 190, 176);
  }
  palette[Coloring::missing_code] = color_from_rgb(128, 128, 128);
  return palette;
}

}  // namespace nearglow
