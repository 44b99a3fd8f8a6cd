#pragma once

#include <algorithm>
#include <string>

#include "scenes/traits.h"

namespace nearglow {

/// A disc of stars with a bulge and spiral arms. The arms rotate rigidly, while each star follows a small
/// epicycle and oscillates through the disc.
class Galaxy : public RandomScene {
 public:
  static constexpr std::string_view name = "galaxy";
  static constexpr std::string_view column = "part";
  static constexpr int dimensions = 3;
  static constexpr bool is_emissive = true;
  static constexpr Row default_count = 400'000;

  static Bounds bounds() { return {{-0.7, -0.7, -0.05}, {0.7, 0.7, 0.05}, 1}; }

  using RandomScene::RandomScene;

  NEARGLOW_PORTABLE glm::vec3 position(Row row) const {
    const Star star = star_of(row);
    const std::uint32_t noise = random_bits(streams_[3], row);
    const glm::vec2 wobble = direction(unit_fraction(noise + ticks_ * (60'000 + (noise & 0xFFFF))));
    const float radius = star.radius * mad(0.02F, wobble.y, 1);
    const glm::vec2 heading = direction(mad(0.003F, wobble.x, star.turns + unit_fraction(ticks_ * 12'000)));
    const float bulge = std::max(mad(-radius, radius, 0.04F), 0.0F);
    const float thickness = mad(1.9F, bulge, 0.012F * (1.1F - star.radius));
    return {radius * heading.x, radius * heading.y, thickness * star.height * wobble.x};
  }

  /// Pale at the centre and blue further out, bright along the arms, with a few pink nurseries.
  NEARGLOW_PORTABLE PackedColor color(Row row) const {
    const Star star = star_of(row);
    const float outer = std::min(star.radius * 2.6F, 1.0F);
    const float on_arm = 1 / (1 + 130 * star.off_arm * star.off_arm);
    const float knots =
        direction(13 * star.radius + 5 * star.off_arm + 0.4F * static_cast<float>(star.arm)).x;
    const float noise = unit_fraction(hash32(static_cast<std::uint32_t>(row)));
    const float sparkle = 0.62F + 0.1F * knots + 0.28F * noise;
    const float light = 1 - outer * (1 - (0.17F + 0.83F * on_arm) * sparkle * (1 - 0.35F * star.radius));
    const bool is_nursery = noise > 0.6F && knots * on_arm * outer > 0.78F;
    const glm::vec3 hue = is_nursery ? glm::vec3(255, 130, 200)
                                     : glm::vec3(255 - 120 * outer, 238 - 50 * outer, 205 + 50 * outer);
    const auto byte = [light](float level) {
      return static_cast<std::uint8_t>(static_cast<std::int32_t>(level * light));
    };
    return color_from_rgb(byte(hue.r), byte(hue.g), byte(hue.b));
  }

  std::string describe(Row row) const {
    const Star star = star_of(row);
    return star.radius < 0.15F              ? "bulge"
           : std::abs(star.off_arm) < 0.08F ? "arm " + std::to_string(star.arm + 1)
                                            : "disc";
  }

 private:
  struct Star {
    int arm;
    float radius;
    float off_arm;  ///< In turns, up to a quarter either way.
    float turns;
    float height;  ///< From 0 to 1.
  };

  NEARGLOW_PORTABLE Star star_of(Row row) const {
    const float outward = unit_fraction(random_bits(streams_[0], row));
    const std::uint32_t aside = random_bits(streams_[1], row);
    const std::uint32_t other = random_bits(streams_[2], row);
    // Odd powers crowd the stars toward the centre and the arms' ridges, and thin them out at the rim.
    const float radius = mad(outward, mad(0.3F, outward, 0.5F),
                             0.22F * outward * outward * outward * unit_fraction(other << 16));
    const float side = mad(2, unit_fraction(aside), -1);
    const float spread = std::max(mad(-5, radius, 1), 0.22F * unit_fraction(aside << 20));
    const float off_arm = 0.25F * side * mad((1 - spread) * side, side, spread);
    const int arm = static_cast<int>(other & 1);
    return {arm, radius, off_arm, mad(-1.75F, fast_sqrt(radius), mad(0.5F, static_cast<float>(arm), off_arm)),
            unit_fraction(other)};
  }
};

}  // namespace nearglow
