#include "core/glow.h"

namespace nearglow {

void Glow::update(std::optional<Row> nearest, double now_seconds, double fade_seconds) {
  if (nearest_) lights_.back().last_lit_seconds = now_seconds;
  std::erase_if(lights_, [&](const Light& light) {
    return light.row == nearest || now_seconds - light.last_lit_seconds >= fade_seconds;
  });
  for (Light& light : lights_) {
    light.strength = static_cast<float>(1 - (now_seconds - light.last_lit_seconds) / fade_seconds);
  }
  nearest_ = nearest;
  if (nearest) lights_.push_back({*nearest, now_seconds, 1});
}

}  // namespace nearglow
