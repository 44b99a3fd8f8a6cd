#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace nearglow {

/// The range of each of `Width` interleaved columns. NaN is left out, so `low` may be above `high`.
template <std::size_t Width>
struct ColumnRanges {
  std::array<double, Width> low;
  std::array<double, Width> high;
  bool is_finite = true;  ///< Whether every number was finite.

  ColumnRanges() {
    low.fill(std::numeric_limits<double>::infinity());
    high.fill(-std::numeric_limits<double>::infinity());
  }

  void add(std::size_t column, double least, double most) {
    low[column] = std::min(low[column], least);
    high[column] = std::max(high[column], most);
  }
};

/// Keeps separate accumulators for several rows, so that the compiler can vectorise the loop.
template <std::size_t Width, class Number>
ColumnRanges<Width> ranges_of(std::span<const Number> numbers) {
  using Limits = std::numeric_limits<Number>;
  constexpr std::size_t lanes = Width * 32;  // With fewer, GCC unrolls the loop and leaves it scalar.
  std::array<Number, lanes> low;
  std::array<Number, lanes> high;
  std::array<Number, lanes> zeros{};  // A number that is not finite leaves NaN here.
  low.fill(Limits::has_infinity ? Limits::infinity() : Limits::max());
  high.fill(Limits::has_infinity ? -Limits::infinity() : Limits::lowest());
  const auto add = [&](const Number* next, std::size_t count) {
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Number number = next[lane];
      low[lane] = number < low[lane] ? number : low[lane];
      high[lane] = number > high[lane] ? number : high[lane];
      if constexpr (Limits::has_infinity) zeros[lane] += number * 0;
    }
  };
  std::size_t done = 0;
  for (; done + lanes <= numbers.size(); done += lanes) {
    add(numbers.data() + done, lanes);
  }
  add(numbers.data() + done, numbers.size() - done);

  ColumnRanges<Width> ranges;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    ranges.add(lane % Width, low[lane], high[lane]);
    ranges.is_finite = ranges.is_finite && zeros[lane] == 0;
  }
  return ranges;
}

}  // namespace nearglow
