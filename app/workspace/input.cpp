#include "app/workspace/input.h"

#include <glm/common.hpp>

namespace nearglow {

glm::dvec2 pixel_under(glm::dvec2 position, glm::ivec2 window_size, glm::ivec2 framebuffer_px) {
  return glm::floor(position * glm::dvec2(framebuffer_px) / glm::dvec2(glm::max(window_size, 1))) + 0.5;
}

}  // namespace nearglow
