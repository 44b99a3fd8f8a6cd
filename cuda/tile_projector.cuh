#pragma once

#include "cuda/warp.cuh"
#include "packed/axis_steps.h"
#include "packed/tile_summary.h"

namespace nearglow {

/// Projects the points of one packed tile in float32, to the same bits as Projection does from their
/// positions. One thread makes it, and a warp then uses it.
template <class Number, int Dimensions>
class TileProjector {
 public:
  TileProjector() = default;

  __device__ TileProjector(const TileView& tile, const Projection& projection) : words_(tile.field(0).words) {
    const TileHeader& header = tile.header();
    is_quick_ = is_wide ? tile.lattice() != nullptr : projection.has_fast_path<float>();
    for (int axis = 0; axis < Dimensions; ++axis) {
      bits_[axis] = header.bits[axis];
      if constexpr (is_wide) {
        is_quick_ = is_quick_ && bits_[axis] <= AxisSteps::most_bits;
        if (is_quick_) axes_[axis] = AxisSteps(tile, axis, projection.eye());
      } else {
        axes_[axis] = {static_cast<std::uint32_t>(header.bases[axis]), 1U << header.shifts[axis]};
      }
    }
  }

  /// Whether quick() applies to this tile.
  __device__ bool is_quick() const { return is_quick_; }

  /// The warp asks for the tile's positions, a cache line for each lane.
  __device__ void prefetch() const {
    const std::uint32_t* line = words_ + lane() * 32;
    if (line < first_word(Dimensions) + 32) asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
  }

  /// Projects this lane's point of a step, with no branch. False in the rare case that float32 cannot decide.
  __device__ bool quick(unsigned step, const Projection& projection, ScreenPoint& spot) const {
    Vec<float, Dimensions> values;
    bool is_decided = true;
#pragma unroll
    for (int axis = 0; axis < Dimensions; ++axis) {
      if constexpr (is_wide) {
        const Interval<float> range = axes_[axis].at(as_float(offset(axis, step)));
        values[axis] = range.low;
        is_decided &= decides(range);
      } else {
        values[axis] = from_ordered_bits<float>(axes_[axis].base + offset(axis, step) * axes_[axis].unit);
      }
    }
    spot = is_wide ? projection.spot_at(values) : projection.project_fast(values);
    return is_decided;
  }

  /// Projects any point of any tile. It takes float64 for just the axes that need it.
  __device__ ScreenPoint exact(const TileView& tile, unsigned index, const Projection& projection) const {
    if constexpr (is_wide) {
      if (is_quick_) {
        Vec<float, Dimensions> values;
#pragma unroll
        for (int axis = 0; axis < Dimensions; ++axis) {
          const std::uint32_t own = BitStream{first_word(axis), bits_[axis]}.narrow(index);
          const Interval<float> range = axes_[axis].at(as_float(own));
          values[axis] = decides(range)
                             ? range.low
                             : to_float(projection.eye().along(axis, tile.coordinate<double>(axis, own)));
        }
        return projection.spot_at(values);
      }
    }
    return projection(tile.point<Number, Dimensions>(index));
  }

 private:
  static constexpr bool is_wide = std::is_same_v<Number, double>;

  struct FloatBits {
    std::uint32_t base;
    std::uint32_t unit;
  };

  /// In 2D the step is the place on screen, of which only the pixel matters.
  __device__ static bool decides(Interval<float> range) {
    return Dimensions == 2 ? range.high < floorf(range.low) + 1 || range.low == range.high
                           : range.low == range.high;
  }

  /// Exact below 2^23, at four times the rate of a conversion.
  __device__ static float as_float(std::uint32_t offset) {
    return __uint_as_float(0x4B000000 | offset) - 0x1p23F;
  }

  __device__ const std::uint32_t* first_word(int axis) const {
    unsigned bits = 0;
    for (int earlier = 0; earlier < axis; ++earlier) {
      bits += bits_[earlier];
    }
    return words_ + bits * words_per_bit;
  }

  /// The 32 offsets of a step fill `bits` whole words, so a lane's shift is the same in every step.
  __device__ std::uint32_t offset(int axis, unsigned step) const {
    const unsigned bits = bits_[axis];
    const std::uint32_t* at = first_word(axis) + lane() * bits / 32 + step * bits;
    return __funnelshift_r(__ldg(at), __ldg(at + 1), lane() * bits) & __funnelshift_lc(~0U, 0, bits);
  }

  const std::uint32_t* words_;
  std::conditional_t<is_wide, AxisSteps, FloatBits> axes_[Dimensions];
  std::uint8_t bits_[Dimensions];
  bool is_quick_;
};

}  // namespace nearglow
