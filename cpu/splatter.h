#pragma once

#include <functional>
#include <vector>

#include "core/engine.h"

namespace nearglow {

/// Multithreaded splatting. Each thread accumulates into a private image, so there are no atomics and no
/// contention on crowded pixels.
class Splatter {
 public:
  /// Adds one part's points to `accumulators`, and returns its best candidate. The array has one Accumulator
  /// per pixel of each plane, plus one that absorbs points out of view.
  using AddPart = std::function<Candidate(Row part, void* accumulators)>;

  /// Runs every part, writes the image to the drawing's canvas, and returns the best candidate. The
  /// accumulators are kept for the next LOD slice. `rows` is the total over all parts.
  Candidate draw(const Drawing& drawing, AccumulateMode mode, Row rows, Row parts, const AddPart& add_part);

 private:
  std::vector<Buffer<std::byte>> images_;
};

}  // namespace nearglow
