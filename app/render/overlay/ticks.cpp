#include "app/render/overlay/ticks.h"

#include <fmt/format.h>

#include <cmath>

namespace nearglow {
namespace {

double scaled_by_ten(double digits, int power) {
  const long double ten_to_the = std::pow(10.0L, std::abs(power));
  return static_cast<double>(power < 0 ? digits / ten_to_the : digits * ten_to_the);
}

int power_of(double number) {
  return static_cast<int>(std::floor(std::log10(number)));
}

}  // namespace

std::vector<Tick> linear_ticks(Range range, int most_steps) {
  const double least_step = (range.high / 2 - range.low / 2) / std::max(most_steps, 2) * 2;
  const double largest = std::max(std::abs(range.low), std::abs(range.high));
  if (!(least_step > 1e-300 && least_step < 1e307 && least_step > 1e-15 * largest)) return {};
  int power = power_of(least_step);
  const double leading = scaled_by_ten(least_step, -power);
  const double unit = leading <= 1 || leading > 5 ? 1 : leading <= 2 ? 2 : 5;
  if (leading > 5) ++power;

  const bool is_ordinary = largest >= 1e-4 && largest < 1e10;
  const auto first = static_cast<std::int64_t>(std::floor(range.low / scaled_by_ten(unit, power)));
  std::vector<Tick> ticks;
  for (std::int64_t step = first;; ++step) {
    const double value = scaled_by_ten(static_cast<double>(step) * unit, power);
    if (value > range.high) return ticks;
    if (value < range.low) continue;
    ticks.push_back({value, is_ordinary
                                ? fmt::format("{:.{}f}", value, std::max(0, -power))
                                : fmt::format("{:.{}g}", value, std::max(1, power_of(largest) - power + 1))});
  }
}

std::vector<Tick> logarithmic_ticks(Range range, int most_steps) {
  const double decades = std::log10(range.high) - std::log10(range.low);
  if (decades < 1) return linear_ticks(range, most_steps);
  const int stride = static_cast<int>(std::ceil(decades / std::max(most_steps, 1)));
  std::vector<Tick> ticks;
  for (int power = power_of(range.low); power <= power_of(range.high); ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = scaled_by_ten(digit, power);
      const bool has_room = digit == 1 ? power % stride == 0 : 3.3 * decades <= most_steps;
      if (has_room && value >= range.low && value <= range.high)
        ticks.push_back({value, fmt::format("{:g}", value)});
    }
  }
  return ticks;
}

}  // namespace nearglow
