#pragma once

#include "scenes/scene_array.h"

namespace nearglow {

/// A scene's points, on any engine. They move to a new time lazily, on their next use, so that one fused pass
/// can move, pick and draw them.
class ScenePoints final : public PointSet {
 public:
  /// With `rows`, it holds only those, and numbers them from 0. Throws OutOfMemory.
  ScenePoints(Engine& engine, SceneChoice choice, double seconds, std::optional<RowRange> rows = {});

  /// `choice` may differ from the previous one only in a flame's weights. The points carry on from there.
  void set_scene(const SceneChoice& choice, double seconds);

  PointSetInfo info() const override;
  PassResult pass(const Pass& pass) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override {
    return array().collect(metric, limit, most);
  }
  PointArray gather(const RowsToGather& rows) override { return array().gather(rows); }
  RowSet select(const Region& region) override { return array().select(region); }
  void set_style(const Style& style) override;
  void build_index(const Bounds& robust_bounds, double seconds) override;
  bool drop_index() override { return array_->drop_index(); }

  /// The engine's array, brought up to date first.
  SceneArray& array();

  /// Null unless the scene is the primes.
  std::shared_ptr<const PrimeIndex> primes() const { return primes_; }

 private:
  enum class State {
    stale,   ///< The array is of another time, or has lost the scene's colours.
    placed,  ///< It is up to date, and is expected to move on.
    resting  ///< It has been drawn or indexed at this time, so its colours are worth storing.
  };

  /// False if the colours do not fit in memory.
  bool store_colors();

  SceneChoice choice_;
  RowRange rows_;
  double seconds_;
  std::unique_ptr<SceneArray> array_;
  std::shared_ptr<PrimeIndex> primes_;
  State state_ = State::stale;
  std::uint64_t revision_ = 0;
  bool is_styled_ = false;
  bool has_codes_ = false;  ///< A style has replaced the scene's own colours.
  bool has_no_room_for_colors_ = false;
};

}  // namespace nearglow
