#include "app/workspace/palette.h"

#include <fmt/core.h>

#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>
#include <sstream>
#include <vector>

#include "assets/assets.h"

namespace nearglow {
namespace {

/// From lightness, chroma and hue in degrees. A colour that sRGB lacks is clipped. The matrices are those of
/// Björn Ottosson's Oklab, by columns.
PackedColor color_from_oklch(glm::vec3 lch) {
  constexpr glm::mat3 cones_from_lab(1, 1, 1, 0.3963378F, -0.1055613F, -0.0894842F, 0.2158038F, -0.0638542F,
                                     -1.2914855F);
  constexpr glm::mat3 rgb_from_cones(4.0767417F, -1.2684380F, -0.0041961F, -3.3077116F, 2.6097574F,
                                     -0.7034186F, 0.2309699F, -0.3413194F, 1.7076147F);
  const float hue = glm::radians(lch.z);
  const glm::vec3 cones = cones_from_lab * glm::vec3(lch.x, lch.y * std::cos(hue), lch.y * std::sin(hue));
  const glm::vec3 light = glm::clamp(rgb_from_cones * (cones * cones * cones), 0.0F, 1.0F);
  const glm::vec<3, std::uint8_t> bytes(glm::round(glm::convertLinearToSRGB(light) * 255.0F));
  return color_from_rgb(bytes.r, bytes.g, bytes.b);
}

/// The first ten differ most on a dark ground. The rest step round the hues by the golden angle.
PackedColor category_color(std::size_t code) {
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
  if (code < first.size()) return color_from_oklch(first.at(code));
  return color_from_oklch(
      {0.62F + 0.12F * static_cast<float>(code % 3), 0.14F, 137.5F * static_cast<float>(code)});
}

}  // namespace

Palette palette_of(std::string_view color_map) {
  std::istringstream text{std::string(asset(fmt::format("assets/colormaps/{}.txt", color_map)))};
  std::vector<glm::vec3> stops;
  for (std::string line; std::getline(text, line);) {
    glm::vec3 stop;
    if (std::istringstream(line) >> stop.x >> stop.y >> stop.z) stops.push_back(stop);
  }

  Palette map;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const float place = static_cast<float>(i * (stops.size() - 1)) / (map.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    glm::vec3 from = stops[below];
    glm::vec3 to = stops[below + 1];
    // A grey has no hue of its own.
    if (from.y == 0) from.z = to.z;
    if (to.y == 0) to.z = from.z;
    map[i] = color_from_oklch(glm::mix(from, to, place - static_cast<float>(below)));
  }
  return map;
}

Palette palette_of(const Coloring& coloring, std::string_view color_map) {
  Palette palette = palette_of(color_map);
  if (coloring.scale == ColorScale::categories) {
    for (std::size_t code = 0; code < Coloring::last_code; ++code) {
      palette.at(code) = category_color(code);
    }
    palette[Coloring::last_code] = color_from_rgb(196, 190, 176);
  }
  palette[Coloring::missing_code] = color_from_rgb(128, 128, 128);
  return palette;
}

}  // namespace nearglow
