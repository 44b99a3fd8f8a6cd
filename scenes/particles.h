#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "scenes/traits.h"

namespace nearglow {

/// Particles that drift through a swirling flow, at one instant.
///
/// Each particle circles in one of many thin lanes, the inner ones faster, and wandering eddies twist the
/// lanes into swirls. A position follows from the seed, the row and the time alone, so any speed is smooth
/// and no error builds up. Consecutive rows are neighbours in a lane, and stay so.
class Particles : public SceneTraits {
 public:
  static constexpr std::string_view name = "particles";
  static constexpr int dimensions = 2;

  /// The part of the plane to show.
  static Bounds bounds() { return {{-1.5, -1.12, 0}, {1.5, 1.12, 0}, 1}; }

  Particles(Row count, std::uint32_t seed, double seconds)
      : row_span_(UINT64_MAX / std::max<Row>(count, 1)),
        stream_(hash32(seed + 1)),
        ticks_(ticks_at(seconds)) {
    for (std::uint32_t i = 0; i < eddies_.size(); ++i) {
      const auto wave = [&](std::uint32_t which) {
        const double noise = unit_fraction(random_bits(~stream_, i * 4 + which));
        return static_cast<float>(std::sin(2 * std::numbers::pi * (7 * noise + seconds / (50 + 40 * noise))));
      };
      const Eddy& home = eddy_homes[i];
      eddies_[i] = {home.x + 0.16F * wave(0), home.y + 0.14F * wave(1), home.tightness,
                    home.turns * (1 + 0.25F * wave(2))};
    }
  }

  NEARGLOW_PORTABLE glm::vec2 position(Row row) const {
    const Seat seat = seat_of(row);

    const std::uint32_t lanes_outside = lanes - seat.lane;
    const std::uint32_t angle = seat.angle + ticks_ * (13000 + lanes_outside * lanes_outside / 32);
    const glm::vec2 heading = direction(static_cast<float>(static_cast<std::int32_t>(angle)) * 0x1p-32F);
    const float radius = radius_at(seat.across);
    glm::vec2 point(1.4F * radius * heading.x, radius * heading.y);
    for (const Eddy& eddy : eddies_) {
      point = eddy.twist(point);
    }
    return point;
  }

  NEARGLOW_PORTABLE PackedColor color(Row row) const { return color_from_map(1 - seat_of(row).across); }

 private:
  static constexpr int lane_bits = 10;
  static constexpr std::uint32_t lanes = 1U << lane_bits;

  /// A vortex: a rotation about (x, y) that falls off with distance. It preserves area, and so density.
  struct Eddy {
    float x, y;
    float tightness;  ///< 1 / radius^2.
    float turns;      ///< At the centre.

    NEARGLOW_PORTABLE glm::vec2 twist(glm::vec2 point) const {
      const float dx = point.x - x;
      const float dy = point.y - y;
      const float inside = mad(mad(dx, dx, dy * dy), -tightness, 1);
#ifdef __CUDA_ARCH__
      // A warp's rows are neighbours, so they nearly always branch together.
      if (inside <= 0) return point;
#endif
      const float pull = inside > 0 ? inside : 0;
      const glm::vec2 turn = direction(turns * pull * pull * pull);
      return {mad(-dy, turn.y, mad(dx, turn.x, x)), mad(dy, turn.x, mad(dx, turn.y, y))};
    }
  };
  static constexpr std::array<Eddy, 4> eddy_homes{{{-0.72F, 0.22F, 2.0F, 0.62F},
                                                   {0.74F, -0.2F, 2.0F, 0.58F},
                                                   {0.3F, 0.5F, 3.4F, -0.45F},
                                                   {-0.25F, -0.52F, 3.4F, -0.48F}}};

  struct Seat {
    std::uint32_t lane;
    std::uint32_t angle;  ///< At time 0, in 2^-32 turns.
    float across;         ///< From 0 at the centre to 1 at the rim.
  };

  /// Stratified sampling: the lanes are laid end to end, and each row is jittered within an equal share.
  NEARGLOW_PORTABLE Seat seat_of(Row row) const {
    const std::uint32_t noise = random_bits(stream_, row);
    const std::uint64_t place = row * row_span_ + (row_span_ >> 16) * (noise & 0xFFFF);
    const auto lane = static_cast<std::uint32_t>(place >> (64 - lane_bits));
    const auto along = static_cast<std::uint32_t>(place >> (32 - lane_bits));
    return {lane, along + lane * 0x9E3779B9U, unit_fraction(lane << (32 - lane_bits) | noise >> lane_bits)};
  }

  /// Ripples bunch the lanes into ribbons, and the curve thins them out at the centre.
  NEARGLOW_PORTABLE static float radius_at(float across) {
    const float rippled = mad(0.0115F, direction(11 * across).y, across);
    return mad(rippled, mad(-rippled, mad(-0.45F, rippled, 1.15F), 1.6F), 0.1F);
  }

  std::uint64_t row_span_;
  std::uint32_t stream_;
  std::uint32_t ticks_;
  std::array<Eddy, 4> eddies_{};
};

}  // namespace nearglow
