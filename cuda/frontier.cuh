#pragma once

#include "core/packet.h"
#include "cuda/warp.cuh"

namespace nearglow {

/// One warp's priority queue for a best-first traversal. It holds up to 32 opened nodes, each as a line of
/// its children's priorities in shared memory, and lane i knows the best child of line i. So a push or a pop
/// takes one or two warp reductions.
class Frontier {
 public:
  using Lines = std::uint16_t[warp::size][tree_width];

  /// A child of a node.
  struct Entry {
    int level;
    unsigned index;
    unsigned child;
  };

  __device__ explicit Frontier(Lines& lines) : lines_(lines) {}

  /// Each lane gives one child. False if every line still has a child of priority `last` or better.
  __device__ bool push(int level, unsigned index, unsigned priority, unsigned last) {
    const unsigned free = warp::ballot(best_ >> 16 > last);
    if (free == 0) return false;
    const unsigned line = __ffs(free) - 1;
    if (lane() == line) node_ = index * 8 + level;
    store(line, priority);
    return true;
  }

  /// False if nothing of priority `last` or better is left.
  __device__ bool pop(unsigned last, Entry& entry) {
    const unsigned best = warp::least(best_);
    if (best >> 16 > last) return false;
    const unsigned line = best / tree_width % warp::size;
    const unsigned node = __shfl_sync(warp::all_lanes, node_, line);
    entry = {static_cast<int>(node % 8), node / 8, best % tree_width};
    store(line, lane() == entry.child ? packet::never : lines_[line][lane()]);
    return true;
  }

 private:
  static_assert(most_tree_levels <= 8);

  __device__ void store(unsigned line, unsigned priority) {
    lines_[line][lane()] = static_cast<std::uint16_t>(priority);
    const unsigned best = warp::least(priority << 16 | line * tree_width | lane());
    if (lane() == line) best_ = best;
  }

  Lines& lines_;
  unsigned best_ = UINT32_MAX;  ///< The priority, the line and the child.
  unsigned node_ = 0;           ///< Its index and its level.
};

}  // namespace nearglow
