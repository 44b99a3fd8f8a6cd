#pragma once

#include "core/engine.h"
#include "scenes/prime_index.h"
#include "scenes/scene.h"

namespace nearglow {

/// What an engine implements for scenes: an array that it can fill itself. Only ScenePoints calls these, and
/// it keeps their order.
class SceneArray : public ArrayPoints {
 public:
  /// One pass that moves every point to its place in `scene`, and picks and draws it on the way. The metric
  /// is a Distance<float> in 2D and a ScreenMetric in 3D. It drops the index and the stored colours. Rows
  /// keep their style, but this pass ignores it.
  virtual Candidate move(const Scene& scene, const Pass& pass) = 0;

  /// Stands for move() with the primes, which must be sieved. It numbers the index's rows on the way.
  virtual void sieve(PrimeIndex& index) = 0;

  /// Stores the colours that move() computes, so that pass() can draw them. It must come before
  /// build_index(), and does nothing if the points have colours. Throws OutOfMemory.
  virtual void store_colors(const Scene& scene) = 0;

  /// Each point's last transform and colour, once a flame has moved it.
  virtual std::vector<FlameState> flame_states(RowRange rows) = 0;
};

}  // namespace nearglow
