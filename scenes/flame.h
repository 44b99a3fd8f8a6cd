#pragma once

#include <optional>
#include <span>

#include "scenes/traits.h"

namespace nearglow {

/// Per-point flame state: `last_transform << 8 | colour_map_index`.
using FlameState = std::uint32_t;

/// An affine map followed by a weighted sum of nonlinear variations. It is aligned for vector loads.
struct alignas(16) FlameTransform {
  static constexpr std::array variations{"linear",    "sinusoidal", "spherical", "swirl",
                                         "horseshoe", "bubble",     "julia"};

  std::array<float, 6> affine;  ///< x' = a x + b y + c, and y' = d x + e y + f.
  std::array<float, 7> amounts;

  /// `sign` is 1 or -1, at random.
  NEARGLOW_PORTABLE glm::vec2 operator()(glm::vec2 point, float sign) const {
    constexpr float turns_per_radian = 0.5F / std::numbers::pi_v<float>;
    const float x = affine[0] * point.x + affine[1] * point.y + affine[2];
    const float y = affine[3] * point.x + affine[4] * point.y + affine[5];
    const float squared = x * x + y * y + 1e-12F;
    float scale = amounts[0];
    if (amounts[2] != 0) scale += amounts[2] / squared;
    if (amounts[5] != 0) scale += amounts[5] * 4 / (squared + 4);
    const glm::vec2 twist = direction(squared * turns_per_radian);
    glm::vec2 sum =
        scale * glm::vec2(x, y) +
        amounts[1] * glm::vec2(direction(x * turns_per_radian).y, direction(y * turns_per_radian).y) +
        amounts[3] * glm::vec2(x * twist.y - y * twist.x, x * twist.x + y * twist.y);
    // Divisions and roots cost most, and a GPU divides zero especially slowly, so unused ones are skipped.
    if (amounts[4] == 0 && amounts[6] == 0) return sum;
    const float radius = std::sqrt(squared);
    if (amounts[4] != 0) sum += amounts[4] / radius * glm::vec2(x * x - y * y, 2 * x * y);
    if (amounts[6] == 0) return sum;
    return sum + amounts[6] * sign *
                     glm::vec2(std::sqrt(std::max(radius + x, 0.0F) / 2),
                               std::copysign(std::sqrt(std::max(radius - x, 0.0F) / 2), y));
  }
};

/// A fractal flame, iterated live. Each point picks its next transform by a Markov chain over the weights.
/// Unlike other scenes it is stateful: an engine keeps a FlameState per point, and the current step.
class Flame : public SceneTraits {
 public:
  static constexpr std::string_view name = "flame";
  static constexpr std::string_view column = "transform";
  static constexpr int dimensions = 2;
  static constexpr Row default_count = 1'000'000;
  static constexpr double steps_per_second = 16;
  /// Burn-in: after this many steps a point no longer depends on where it started.
  static constexpr std::uint64_t settling_steps = 32;

  struct Walker {
    glm::vec2 point;
    FlameState state;
  };

  /// Both tables are in the memory of the engine that runs the steps. Row i of `thresholds` is the CDF of the
  /// transform that follows i, scaled to 2^31: a random draw picks the first threshold above it.
  std::span<const FlameTransform> transforms;
  std::span<const std::uint32_t> thresholds;

  /// The caller must then set `transforms` and `thresholds`.
  Flame(Row /*count*/, std::uint32_t seed, double seconds)
      : stream_(hash32(seed + 1)),
        first_step_(static_cast<std::uint64_t>(seconds * steps_per_second)),
        end_step_(first_step_ + settling_steps) {}

  /// Resumes from the points' current `step`, and sets `step` to the one that advance() will reach. If it is
  /// empty, too far behind or ahead, advance() restarts the points instead.
  void resume_from(std::optional<std::uint64_t>& step) {
    resumes_ = step && *step >= first_step_ && *step <= end_step_;
    if (resumes_) first_step_ = *step;
    step = end_step_;
  }

  NEARGLOW_PORTABLE bool resumes() const { return resumes_; }
  NEARGLOW_PORTABLE bool has_steps() const { return first_step_ < end_step_; }

  /// `before()` loads the walker's previous state, and is called only when resuming.
  template <class Before>
  NEARGLOW_PORTABLE Walker advance(Row row, const Before& before) const {
    const auto count = static_cast<std::uint32_t>(transforms.size());
    const std::uint32_t shade_step = (255U << 24) / (count > 1 ? count - 1 : 1) + 1;  // In fixed point.
    const auto born = [&] {
      const std::uint32_t birth = random_bits(~stream_, row);
      return Walker{anywhere(birth), hash32(birth) % count << 8 | 128};
    };
    Walker walker = resumes_ ? before() : born();
    for (std::uint64_t step = first_step_; step < end_step_; ++step) {
      const std::uint32_t noise = random_bits(random_bits(stream_, step), row);
      const std::uint32_t* limits = &thresholds[transform_in(walker.state) * count];
      std::uint32_t next = 0;
      for (std::uint32_t other = 0; other + 1 < count; ++other) {
        next += limits[other] <= noise >> 1 ? 1 : 0;
      }
      const FlameTransform transform = transforms[next];
      const glm::vec2 moved = transform(walker.point, (noise & 1) != 0 ? 1.0F : -1.0F);
      const std::uint32_t shade = next * shade_step >> 24;
      // A point that diverges restarts at a random position.
      walker = {std::abs(moved.x) + std::abs(moved.y) < 1e5F ? moved : anywhere(hash32(noise)),
                next << 8 | (color_in(walker.state) + shade) / 2};
    }
    return walker;
  }

  NEARGLOW_PORTABLE static std::uint32_t transform_in(FlameState state) { return state >> 8; }
  NEARGLOW_PORTABLE static PackedColor color_in(FlameState state) { return state & 0xFF; }

  /// The padded 1st to 99th percentiles of a trial run.
  Bounds bounds() const;

 private:
  NEARGLOW_PORTABLE static glm::vec2 anywhere(std::uint32_t noise) {
    return {2 * unit_fraction(noise) - 1, 2 * unit_fraction(noise << 16) - 1};
  }

  std::uint32_t stream_;
  std::uint64_t first_step_;
  std::uint64_t end_step_;
  bool resumes_ = false;
};

}  // namespace nearglow
