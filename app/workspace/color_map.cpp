#include "app/workspace/color_map.h"

#include <fmt/core.h>

#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>
#include <sstream>
#include <vector>

#include "assets/assets.h"

namespace nearglow {
namespace {

/// Oklab's two chroma axes, from a chroma and a hue.
glm::vec3 lab_from_lch(glm::vec3 lch) {
  const float hue = glm::radians(lch.z);
  return {lch.x, lch.y * std::cos(hue), lch.y * std::sin(hue)};
}

}  // namespace

/// The matrices are those of Björn Ottosson's Oklab, by columns.
glm::vec3 srgb_from_oklch(glm::vec3 lch) {
  constexpr glm::mat3 cones_from_lab(1, 1, 1, 0.3963378F, -0.1055613F, -0.0894842F, 0.2158038F, -0.0638542F,
                                     -1.2914855F);
  constexpr glm::mat3 rgb_from_cones(4.0767417F, -1.2684380F, -0.0041961F, -3.3077116F, 2.6097574F,
                                     -0.7034186F, 0.2309699F, -0.3413194F, 1.7076147F);
  const glm::vec3 cones = cones_from_lab * lab_from_lch(lch);
  return glm::convertLinearToSRGB(glm::clamp(rgb_from_cones * (cones * cones * cones), 0.0F, 1.0F));
}

ColorMap load_color_map(std::string_view name) {
  std::istringstream text{std::string(asset(fmt::format("assets/colormaps/{}.txt", name)))};
  std::vector<glm::vec3> stops;
  for (std::string line; std::getline(text, line);) {
    glm::vec3 stop;
    if (std::istringstream(line) >> stop.x >> stop.y >> stop.z) stops.push_back(stop);
  }

  ColorMap map;
  for (std::size_t i = 0; i < map.size(); ++i) {
    const float place = static_cast<float>(i * (stops.size() - 1)) / (map.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    glm::vec3 from = stops[below];
    glm::vec3 to = stops[below + 1];
    // A grey has no hue of its own.
    if (from.y == 0) from.z = to.z;
    if (to.y == 0) to.z = from.z;
    map[i] = srgb_from_oklch(glm::mix(from, to, place - static_cast<float>(below)));
  }
  return map;
}

}  // namespace nearglow
