#pragma once

#include <cmath>

#include "core/offset.h"
#include "packed/tile.h"

namespace nearglow {

/// Spares a tile on a lattice its float64 arithmetic, at which desktop GPUs are up to 64 times slower.
///
/// A projection starts by rounding a float64 step from the eye to float32. Along one axis of one tile that
/// step is linear in a point's offset, up to rounding. Here the line is split into a coarse part, which
/// float32 evaluates with no error, and a fine part, which it evaluates once too low and once too high. If
/// the two sums are equal, they are the float64 result to the last bit. That fails for about one offset in
/// 4,000, in a tile that is 1,000 lattice steps wide.
class AxisSteps {
 public:
  /// Wider offsets would seldom be decided.
  static constexpr unsigned most_bits = 20;

  /// It decides no offset.
  AxisSteps() = default;

  /// `tile` must have a lattice, and at most `most_bits` bits on this axis.
  NEARGLOW_PORTABLE AxisSteps(const TileView& tile, int axis, const Offset<double>& eye) {
    const TileHeader& header = tile.header();
    const LatticeAxis& lattice = (*tile.lattice())[axis];
    const double scale = eye.scale[axis];
    const double start = eye.along(axis, header.min[axis]);
    const double end = eye.along(axis, header.max[axis]);
    const double unit = std::ldexp(lattice.scale / lattice.divisor * scale, header.shifts[axis]);

    // What the float64 operations may be off by, at the start and at the point together.
    const double coordinate = std::max(std::abs(header.min[axis]), std::abs(header.max[axis]));
    const double longest = std::max(std::abs(start), std::abs(end)) + std::abs(eye.low[axis] * scale);
    const double noise =
        0x1p-52 * (3 * coordinate + std::abs(lattice.offset / lattice.divisor)) * std::abs(scale) +
        0x1p-48 * longest;
    if (!(longest > 0x1p-60 && longest < 0x1p60 && noise < longest && std::abs(unit) < 0x1p60)) return;

    // Every multiple of the grain up to twice the longest step is a float32.
    const int exponent = std::ilogb(longest + noise) - 22;
    const auto coarse = [&](double step) {
      return std::ldexp(std::rint(std::ldexp(step, -exponent)), exponent);
    };
    const double error = std::ldexp((1U << header.bits[axis]) + 4.0, exponent - 24) * 1.01 + noise * 1.01;
    coarse_start_ = static_cast<float>(coarse(start));
    coarse_unit_ = static_cast<float>(coarse(unit));
    fine_unit_ = static_cast<float>(unit - coarse(unit));
    fine_starts_ = {static_cast<float>(start - coarse(start) - error),
                    static_cast<float>(start - coarse(start) + error)};
  }

  /// The step lies in this interval, which is nearly always one number.
  NEARGLOW_PORTABLE Interval<float> at(float offset) const {
    const float coarse = std::fma(offset, coarse_unit_, coarse_start_);
    return {coarse + std::fma(offset, fine_unit_, fine_starts_.low),
            coarse + std::fma(offset, fine_unit_, fine_starts_.high)};
  }

 private:
  float coarse_start_ = 0;
  float coarse_unit_ = 0;
  float fine_unit_ = 0;
  Interval<float> fine_starts_{-HUGE_VALF, HUGE_VALF};
};

}  // namespace nearglow
