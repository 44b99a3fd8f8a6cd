#pragma once

#include <cmath>
#include <compare>

namespace nearglow {

/// A double, and what rounding to it left out. Their sum is exact for any 64-bit integer.
struct ExactNumber {
  double rounded = 0;
  double remainder = 0;

  template <class Integer>
  static ExactNumber of(Integer integer) {
    const Integer low = integer % 4096;  // Without its low 12 bits, the integer fits a double.
    const auto nearest = static_cast<double>(integer);
    return {nearest, static_cast<double>(integer - low) - nearest + static_cast<double>(low)};
  }

  auto operator<=>(const ExactNumber&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// Whether several 64-bit integers round to this double.
inline bool may_be_rounded(double number) {
  return std::abs(number) >= 0x1p53 && std::abs(number) <= 0x1p64;
}

}  // namespace nearglow
