#pragma once

#include <cstdint>
#include <string_view>

namespace nearglow {

/// What a scene is, unless it says otherwise. Each also has a name, its dimensions, an extent(), and for each
/// row a position().
struct SceneTraits {
  static constexpr bool has_colors = true;  ///< Whether it has a paint() for each row.
  static constexpr bool moves = true;
  static constexpr bool shines =
      false;  ///< Whether its points give light, and so take no shade from each other.
  /// The name of one more column beside the axes, whose cells describe() gives.
  static constexpr std::string_view column{};
  static constexpr std::uint64_t usual_count = 10'000;
};

}  // namespace nearglow
