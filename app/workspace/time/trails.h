#pragma once

#include <map>

#include "app/workspace/time/frame.h"

namespace nearglow {

/// Where the pinned particles have been.
class Trails {
 public:
  struct Step {
    Point from;
    Point to;
    double age;  ///< From 0 for the newest towards 1.
  };

  /// Keeps the paths of these particles alone.
  void set_particles(const std::vector<ParticleId>& ids);

  bool lacks(std::size_t frame) const;
  /// Rows where the particles are likely to be spare a search.
  void record(const Frame& frame, std::span<const Row> likely_rows);
  /// For a frame that cannot be read.
  void skip(std::size_t frame);

  /// The steps over the `frames` that lead to `last`, as far as they are known. A path is broken where its
  /// particle is absent, and where it leaves a periodic box on one side and comes in on the other.
  std::vector<Step> steps(std::size_t last, std::size_t frames) const;

 private:
  struct Visit {
    Point position{NAN};
    double period = 0;
  };

  std::map<ParticleId, std::map<std::size_t, Visit>> paths_;
};

}  // namespace nearglow
