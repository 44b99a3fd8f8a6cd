#include "app/workspace/palette.h"

#include <fmt/core.h>

#include <functional>
#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>
#include <sstream>
#include <vector>

#include "assets/assets.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/exact_number.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// Linear sRGB from lightness, chroma and hue in degrees. The matrices are those of Björn Ottosson's Oklab,
/// by columns.
glm::vec3 light_from_oklch(glm::vec3 lch) {
  constexpr glm::mat3 cones_from_lab(1, 1, 1, 0.3963378F, -0.1055613F, -0.0894842F, 0.2158038F, -0.0638542F,
                                     -1.2914855F);
  constexpr glm::mat3 rgb_from_cones(4.0767417F, -1.2684380F, -0.0041961F, -3.3077116F, 2.6097574F,
                                     -0.7034186F, 0.2309699F, -0.3413194F, 1.7076147F);
  const float hue = glm::radians(lch.z);
  const glm::vec3 cones = cones_from_lab * glm::vec3(lch.x, lch.y * std::cos(hue), lch.y * std::sin(hue));
  return rgb_from_cones * (cones * cones * cones);
}

/// A colour that sRGB lacks is clipped.
PackedColor color_from_oklch(glm::vec3 lch) {
  const glm::vec3 light = glm::clamp(light_from_oklch(lch), 0.0F, 1.0F);
  const glm::vec<3, std::uint8_t> bytes(glm::round(glm::convertLinearToSRGB(light) * 255.0F));
  return color_from_rgb(bytes.r, bytes.g, bytes.b);
}

/// 254 colours that show on both grounds. After the first ten, each is the one farthest from all before it,
/// in both Oklab and sRGB, as in Glasbey's method.
std::vector<PackedColor> make_category_colors() {
  struct Choice {
    glm::vec3 lch;
    float gap = HUGE_VALF;

    glm::vec3 rgb() const { return glm::convertLinearToSRGB(glm::clamp(light_from_oklch(lch), 0.0F, 1.0F)); }
    glm::vec3 lab() const {
      return {lch.x, lch.y * std::cos(glm::radians(lch.z)), lch.y * std::sin(glm::radians(lch.z))};
    }
  };
  std::vector<Choice> choices;
  for (int lightness = 48; lightness <= 88; lightness += 4) {
    for (int chroma = 6; chroma <= 30; chroma += 4) {
      for (int hue = 0; hue < 360; hue += 8) {
        const glm::vec3 lch(glm::vec2(lightness, chroma) / 100.0F, hue);
        if (const glm::vec3 light = light_from_oklch(lch); light == glm::clamp(light, 0.0F, 1.0F))
          choices.push_back({lch});
      }
    }
  }
  constexpr std::array<glm::vec3, 10> first{{{0.62F, 0.19F, 256},
                                             {0.74F, 0.18F, 56},
                                             {0.68F, 0.20F, 145},
                                             {0.60F, 0.23F, 26},
                                             {0.57F, 0.24F, 303},
                                             {0.86F, 0.175F, 98},
                                             {0.77F, 0.13F, 204},
                                             {0.72F, 0.21F, 348},
                                             {0.52F, 0.12F, 58},
                                             {0.53F, 0.10F, 172}}};
  std::vector<glm::vec3> labs(choices.size());
  std::ranges::transform(choices, labs.begin(), &Choice::lab);
  std::vector<glm::vec3> rgbs(choices.size());
  std::ranges::transform(choices, rgbs.begin(), &Choice::rgb);
  std::vector<PackedColor> colors;
  while (colors.size() < Coloring::last_code) {
    const Choice next = colors.size() < first.size() ? Choice{first.at(colors.size())}
                                                     : std::ranges::max(choices, {}, &Choice::gap);
    colors.push_back(color_from_oklch(next.lch));
    const glm::vec3 lab = next.lab();
    const glm::vec3 rgb = next.rgb();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      choices[i].gap =
          std::min({choices[i].gap, glm::distance(labs[i], lab), glm::distance(rgbs[i], rgb) / 2});
    }
  }
  return colors;
}

}  // namespace

Palette palette_of(std::string_view color_map) {
  std::istringstream text{std::string(asset(fmt::format("assets/colormaps/{}.txt", color_map)))};
  std::vector<glm::vec3> stops;
  std::vector<PackedColor> listed_colors;
  for (std::string line; std::getline(text, line);) {
    for (const std::string& word : line.starts_with('#') ? std::vector<std::string>() : split(line, " ")) {
      if (const std::optional<PackedColor> color = parse_color('#' + word)) listed_colors.push_back(*color);
    }
    glm::vec3 stop;
    if (std::istringstream(line) >> stop.x >> stop.y >> stop.z) stops.push_back(stop);
  }

  Palette map;
  if (listed_colors.size() == map.size()) {
    std::ranges::copy(listed_colors, map.begin());
    return map;
  }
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

PackedColor category_color(std::size_t index) {
  static const std::vector<PackedColor> colors = make_category_colors();
  return colors[index % colors.size()];
}

Palette palette_of(const Coloring& coloring, std::string_view color_map, const ChosenColors& chosen) {
  Palette palette = palette_of(color_map);
  palette[Coloring::last_code] =
      coloring.scale == ColorScale::categories ? color_from_rgb(196, 190, 176) : palette.back();
  palette[Coloring::missing_code] = color_from_rgb(128, 128, 128);
  for (const Category& category : coloring.categories) {
    if (category.code >= Coloring::last_code) continue;
    palette.at(category.code) = category.color.value_or(category_color(category.palette_index));
  }
  for (const ChosenColor& choice : chosen) {
    const Category* category =
        choice.is_for(coloring.request.column) ? category_named(coloring, choice.name) : nullptr;
    if (category != nullptr) palette.at(category->code) = choice.color;
  }
  return palette;
}

bool read_chosen_colors(std::string_view text, ChosenColors& chosen, const std::string& column) {
  ChosenColors read = chosen;
  do {
    const std::size_t sign = text.find("=#");
    const std::optional<PackedColor> color =
        sign != std::string_view::npos ? parse_color(text.substr(sign + 1, 7)) : std::nullopt;
    if (!color) return false;
    const std::string name = split(text.substr(0, sign), "").front();
    text.remove_prefix(sign + 8);
    if (name.empty() || !(text.empty() || text.starts_with(','))) return false;
    text = text.substr(text.empty() ? 0 : 1);
    std::erase_if(
        read, [&](const ChosenColor& earlier) { return earlier.name == name && earlier.column == column; });
    read.push_back({name, *color, column});
  } while (!text.empty());
  chosen = std::move(read);
  return true;
}

std::string color_text(PackedColor color) {
  return fmt::format("#{:02X}{:02X}{:02X}", channel_of(color, 0), channel_of(color, 1), channel_of(color, 2));
}

std::string name_of(const Category& category) {
  return category.code == Coloring::missing_code ? "(missing)" : category.value;
}

const Category* category_named(const Coloring& coloring, const std::string& name) {
  const std::optional<double> number = parse_number(name, '.');
  const std::array<std::function<bool(const Category&)>, 3> tests{
      [&](const Category& category) { return name_of(category) == name; },
      [&](const Category& category) {
        return number && !may_be_rounded(*number) && parse_number(category.value, '.') == number;
      },
      [&](const Category& category) {
        return folded(category.label) == folded(name) || category.label == category.value + " " + name;
      }};
  for (const auto& test : tests) {
    const auto found = std::ranges::find_if(coloring.categories, test);
    if (found != coloring.categories.end()) return &*found;
  }
  return nullptr;
}

}  // namespace nearglow
