#pragma once

#include <algorithm>
#include <string>

#include "scenes/traits.h"

namespace nearglow {

/// The orderings of some symbols, in lexicographic order, laid out as the tree of choices: a ring of circles
/// for the first symbol, within each a ring for the second, and so on.
class Permutations : public SceneTraits {
 public:
  static constexpr std::string_view name = "permutations";
  static constexpr std::string_view column = "order";
  static constexpr int dimensions = 2;
  static constexpr bool moves = false;
  static constexpr bool is_random = false;
  static constexpr Row default_count = 40'320;

  static Bounds bounds() { return {{-1, -1, 0}, {1, 1, 0}, 1}; }

  /// Takes the fewest symbols that have `count` orderings.
  Permutations(Row count, std::uint32_t /*seed*/, double /*seconds*/) {
    while (orderings_ < count && symbols_ < static_cast<int>(alphabet.size())) {
      orderings_ *= ++symbols_;
    }
  }

  NEARGLOW_PORTABLE glm::vec2 position(Row row) const {
    glm::vec2 point(0);
    float radius = 1;
    float turns = 0.25F;
    for_each_choice(row, [&](int choice, int options) {
      if (options == 1) return;
      // Size a ring's circles to touch each other and the enclosing circle, then shrink them slightly.
      const float touching = direction(0.5F / static_cast<float>(options)).y;
      turns -= static_cast<float>(choice) / static_cast<float>(options);
      point += direction(turns) * (radius / (1 + touching));
      radius *= 0.96F * touching / (1 + touching);
    });
    return point;
  }

  /// Colours by the number of inversions.
  NEARGLOW_PORTABLE PackedColor color(Row row) const {
    int inversions = 0;
    for_each_choice(row, [&](int choice, int) { inversions += choice; });
    const float share =
        static_cast<float>(2 * inversions) / static_cast<float>(std::max(symbols_ * (symbols_ - 1), 1));
    return color_from_map(std::clamp(1.6F * share - 0.3F, 0.0F, 1.0F));
  }

  std::string describe(Row row) const {
    std::string unused(alphabet.substr(0, symbols_));
    std::string order;
    for_each_choice(row, [&](int choice, int) {
      order += unused[choice];
      unused.erase(choice, 1);
    });
    return order;
  }

 private:
  static constexpr std::string_view alphabet = "123456789ABCDEFGHIJK";

  /// Decodes the row's Lehmer code: each factorial-base digit picks one of the remaining symbols.
  template <class Visit>
  NEARGLOW_PORTABLE void for_each_choice(Row row, const Visit& visit) const {
    Row each = orderings_;
    for (int options = symbols_; options > 0; --options) {
      each /= options;
      visit(static_cast<int>(row / each), options);
      row %= each;
    }
  }

  int symbols_ = 1;
  Row orderings_ = 1;
};

}  // namespace nearglow
