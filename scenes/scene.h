#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/splat.h"
#include "scenes/flame_recipe.h"
#include "scenes/galaxy.h"
#include "scenes/particles.h"
#include "scenes/permutations.h"
#include "scenes/primes.h"
#include "scenes/scatter.h"

namespace nearglow {

/// One of the built-in scenes, at one instant. To add a scene, write it in this folder and list it here.
using Scene = std::variant<Particles, Flame, Primes, Permutations, Galaxy, Uniform<2>, Uniform<3>,
                           Clusters<2>, Clusters<3>>;

/// Whether the scene gives its rows colours.
inline bool has_colors(const Scene& scene) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::has_colors; }, scene);
}

/// What a pixel accumulates when the scene is drawn in its own colours.
template <class Kind>
constexpr AccumulateMode scene_mode = mode_for(Kind::dimensions, Kind::has_colors ? AccumulateMode::shade
                                                                                  : AccumulateMode::count);

inline AccumulateMode mode_of(const Scene& scene) {
  return std::visit([]<class Kind>(const Kind&) { return scene_mode<Kind>; }, scene);
}

/// Which scene, and how many points. The same choice and time always give the same points.
struct SceneChoice {
  std::string name{Particles::name};
  Row count = 10'000;
  std::uint32_t seed = 1;
  SharedRecipe flame = flame_presets().front();  ///< It must outlive a Scene made from it.

  /// These throw UsageError for an unknown name.
  Scene at(double seconds) const;
  int dimensions() const;
  Bounds bounds() const;
  bool moves() const;
  bool is_random() const;
  Row default_count() const;
};

std::vector<std::string> scene_names();

}  // namespace nearglow
