#pragma once

#include <string_view>

#include "core/bounds.h"
#include "core/color.h"
#include "scenes/maths.h"

namespace nearglow {

/// Defaults that a scene may override. Each scene also defines `name`, `dimensions`, bounds() and
/// position(row).
struct SceneTraits {
  static constexpr bool has_colors = true;  ///< Whether it defines color(row).
  static constexpr bool moves = true;
  static constexpr bool is_random = true;     ///< Whether the seed matters.
  static constexpr bool is_emissive = false;  ///< Emissive points, which do not shade each other.
  /// The name of one more column beside the axes, whose cells describe() gives.
  static constexpr std::string_view column{};
  static constexpr std::uint64_t default_count = 10'000;
};

/// A scene that computes each row from four random streams and the time.
class RandomScene : public SceneTraits {
 public:
  RandomScene(Row /*count*/, std::uint32_t seed, double seconds) : ticks_(ticks_at(seconds)) {
    for (std::uint32_t i = 0; i < streams_.size(); ++i) {
      streams_[i] = random_bits(hash32(seed), i + 1);
    }
  }

 protected:
  std::array<std::uint32_t, 4> streams_{};
  std::uint32_t ticks_;
};

}  // namespace nearglow
