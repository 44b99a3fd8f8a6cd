#pragma once

#include "core/neighbour_tree.h"

/// The arithmetic of a packet search, in which neighbouring places walk the tree together, one in each lane
/// of a warp or a SIMD vector.
///
/// The packet takes from each leaf the points that any lane could want, and every lane ranks every such
/// point, in float32 and relative to an anchor in the packet. A candidate is one word: its squared distance
/// in the high bits, and where it came from in the low ones. So keeping the best k takes only integer minima
/// and maxima. At the end those k are measured exactly. If the next best is too close behind for the words to
/// tell, or if the packet is too spread out to finish soon, the place is searched alone.
namespace nearglow::packet {

template <int Dimensions>
using Step = Vec<float, Dimensions>;

/// A GPU has single instructions for fmaf and fmaxf, which would keep a host compiler from vectorising.
NEARGLOW_PORTABLE float plus_square(float sum, float step) {
#ifdef __CUDA_ARCH__
  return fmaf(step, step, sum);
#else
  return sum + step * step;
#endif
}

NEARGLOW_PORTABLE float larger(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a > b ? a : b;
#endif
}

template <int Dimensions>
NEARGLOW_PORTABLE float squared(Step<Dimensions> step) {
  const float sum = plus_square(step.x * step.x, step.y);
  if constexpr (Dimensions == 3) return plus_square(sum, step.z);
  return sum;
}

/// A box, relative to the anchor.
template <int Dimensions>
struct Span {
  Step<Dimensions> min;
  Step<Dimensions> max;

  /// A lower bound on the squared distance between two boxes' points, as a lane would compute it.
  NEARGLOW_PORTABLE float squared_gap(const Span& other) const {
    const Step<Dimensions> before = min - other.max;
    const Step<Dimensions> after = other.min - max;
    Step<Dimensions> gap;
    gap.x = larger(larger(before.x, after.x), 0);
    gap.y = larger(larger(before.y, after.y), 0);
    if constexpr (Dimensions == 3) gap.z = larger(larger(before.z, after.z), 0);
    return squared(gap);
  }
};

template <class Number, int Dimensions>
NEARGLOW_PORTABLE Span<Dimensions> span_of(const TreeNode<Number, Dimensions>& node, unsigned child,
                                           Vec<Number, Dimensions> anchor) {
  const auto box = node.box(child);
  return {Step<Dimensions>(box.min - anchor), Step<Dimensions>(box.max - anchor)};
}

/// Children are visited best first, by 16-bit priorities of which the lowest is the best.
inline constexpr unsigned never = 0xFFFF;

NEARGLOW_PORTABLE unsigned priority_of_gap(float squared) {
  return 0x8000 | std::bit_cast<unsigned>(squared) >> 16;
}

/// Boxes overlap, so many touch the packet's: of those, the ones whose centres are nearest go first. The rest
/// follow by their gaps.
template <int Dimensions>
NEARGLOW_PORTABLE unsigned priority_of(const Span<Dimensions>& child, const Span<Dimensions>& places) {
  const float gap = child.squared_gap(places);
  const float apart = squared((child.min + child.max) - (places.min + places.max));
  return gap > 0 ? priority_of_gap(gap) : std::bit_cast<unsigned>(apart) >> 16 & 0x7FFF;
}

/// Gives one lane's threshold: a candidate with a larger squared distance is surely not among the k nearest.
class Margin {
 public:
  Margin() = default;

  /// Rounding two relative positions moves their distance by at most 2^-22 of the lane's offset from the
  /// anchor. In the square that is within the slack and a part in 2^16.
  NEARGLOW_PORTABLE Margin(float squared_offset, const HitLimit& limit)
      : slack_(squared_offset * 0x1p-26F + 0x1p-100F),
        farthest_(std::bit_cast<float>(limit.fails_above & ~(tree_width - 1)) * (1 + 0x1p-14F) + slack_) {}

  /// False if the lane is too far from the anchor for float32, or either is not finite.
  NEARGLOW_PORTABLE bool is_usable() const { return slack_ < 0x1p60F; }

  /// `kth` is the k-th best word, with the bits of its origin set. All bits set, for none, read as NaN.
  NEARGLOW_PORTABLE float threshold(std::uint32_t kth) const {
    const float beyond = std::bit_cast<float>(kth) * (1 + 0x1p-15F) + slack_;
    return beyond < farthest_ ? beyond : farthest_;
  }

 private:
  float slack_ = 0;
  float farthest_ = 0;
};

/// What a place that is searched alone can start from, given the threshold that its packet had reached.
NEARGLOW_PORTABLE HitLimit narrowed(const HitLimit& limit, double threshold) {
  const Hit bound = Hit::at(std::sqrt(threshold), no_row);
  return bound < limit.hit ? HitLimit(bound) : limit;
}

}  // namespace nearglow::packet
