#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// sRGB pixels with alpha, the top row first.
struct Image {
  using Pixel = glm::vec<4, std::uint8_t>;

  glm::ivec2 size{0};
  std::vector<Pixel> pixels;

  const Pixel& at(glm::ivec2 px) const { return pixels.at(static_cast<std::size_t>(px.y) * size.x + px.x); }
};

enum class PngEffort { small, fast };

std::string encode_png(const Image& image, PngEffort effort = PngEffort::small);
Image decode_png(std::string_view bytes);

}  // namespace nearglow
