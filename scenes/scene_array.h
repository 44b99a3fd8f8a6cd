#pragma once

#include "core/engine.h"
#include "scenes/prime_index.h"
#include "scenes/scene.h"

namespace nearglow {

/// An engine's array for a scene, which it fills itself. Only ScenePoints calls these functions, and it
/// enforces the call order that they require.
class SceneArray : public ArrayPoints {
 public:
  Positions positions() const final { return positions_; }
  void rebind(const Positions& positions) final {
    positions_ = positions;
    ++revision_;
  }

  /// Has it hold a scene's rows from this one on. Its own rows are still numbered from 0.
  void start_at(Row first_row) { first_row_ = first_row; }

  /// A fused pass that moves every point to its position in `scene`, picking and drawing as it goes. The
  /// metric must be a Distance<float> in 2D and in 3D a ScreenMetric with the drawing's projection. It drops
  /// the index and the stored colours. Rows keep their style, but this pass ignores it.
  virtual Candidate move(const Scene& scene, const Pass& pass) = 0;

  /// Replaces move() for the primes, which must be sieved. It also calls `index.prefix_sum_rows()`.
  virtual void sieve(PrimeIndex& index) = 0;

  /// Stores the colours that move() computes, so that pass() can draw them. It must come before
  /// build_index(), and does nothing if the points have colours. Throws OutOfMemory.
  virtual void store_colors(const Scene& scene) = 0;

  /// Each point's last transform and colour, once a flame has moved it.
  virtual std::vector<FlameState> flame_states(RowRange rows) = 0;

 protected:
  explicit SceneArray(const Positions& positions) : positions_(positions) {}

  PointSetInfo info_with(double indexed_share) const {
    const AccumulateMode mode = mode_for(positions_.dimensions, color_mode_);
    return {positions_.count, positions_.dimensions, positions_.type, mode, indexed_share, revision_,
            stacking_};
  }

  Drawing stacked(Drawing drawing) const {
    drawing.stacking = stacking_;
    return drawing;
  }

  /// Whether a pick must read the points' colours.
  bool masks(const Metric& metric) const { return is_filtered_ || is_layered(metric); }

  /// Call it once the style's colours are stored.
  void record_style(const Style& style) {
    is_styled_ = !style.is_plain();
    is_filtered_ = !style.kept.empty();
    color_mode_ = style.mode(positions_.dimensions);
    stacking_ = style.stacking(positions_.dimensions);
    ++revision_;
  }

  /// Call it once other positions, and their own colours if they have any, are stored.
  void record_replacement(const Positions& positions, bool has_colors) {
    positions_ = positions;
    record_style({});
    color_mode_ = has_colors ? AccumulateMode::color : AccumulateMode::count;
  }

  Positions positions_;
  Row first_row_ = 0;
  AccumulateMode color_mode_ = AccumulateMode::count;
  Stacking stacking_;
  std::optional<std::uint64_t> flame_step_;
  std::uint64_t revision_ = 0;
  bool is_styled_ = false;
  bool is_filtered_ = false;
};

}  // namespace nearglow
