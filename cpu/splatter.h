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

  /// The steps of draw(). Past the first image, all of them together take at most `most_bytes`.
  void clear(const Drawing& drawing, AccumulateMode mode, Row rows, std::size_t most_bytes = 1 << 29);
  Candidate add(Row parts, const AddPart& add_part);
  void resolve(const Drawing& drawing, AccumulateMode mode) const;

 private:
  std::vector<Buffer<std::byte>> images_;
  bool is_to_clear_ = false;  ///< The next add() does it, on the threads that will use the images.
};

}  // namespace nearglow
