#pragma once

#include "bench/benchmarks.h"
#include "scenes/scene_array.h"

namespace nearglow::bench {

/// A scene's points at its first moment, not yet sorted.
std::unique_ptr<SceneArray> still_points(Engine& engine, const SceneChoice& choice);

/// Places in the unit square for a pick to start from, and the whole scan's answers.
class Picks {
 public:
  Picks(PointSet& unsorted, std::size_t count);

  const std::vector<Point>& places() const { return places_; }

  /// A contender that picks from the next place on each run, so that no run finds its tiles in a cache.
  Contender in_turn(const std::string& name, PointSet& points) const;

 private:
  std::vector<Point> places_;
  std::vector<Row> rows_;
};

}  // namespace nearglow::bench
