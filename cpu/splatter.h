#pragma once

#include <functional>
#include <vector>

#include "core/engine.h"

namespace nearglow {

/// Gathers splats on many threads. Each has an image of its own, so there are no atomics, and crowded pixels
/// cost nothing extra.
class Splatter {
 public:
  /// Adds the points of one part to `tallies`, and returns the best of them. There is a Accumulator for each
  /// pixel, and one more for whatever is out of view.
  using AddPart = std::function<Candidate(Row part, void* accumulators)>;

  /// Runs every part, writes the image to the drawing's canvas, and returns the best candidate. The tallies
  /// are kept for the drawing's next portion. `rows` is how many the parts hold in all.
  Candidate draw(const Drawing& drawing, AccumulateMode mode, Row rows, Row parts, const AddPart& add_part);

 private:
  std::vector<Buffer<std::byte>> images_;
};

}  // namespace nearglow
