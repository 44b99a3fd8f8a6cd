#include "io/export/las/grid.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

namespace nearglow {
namespace {

constexpr int most_grid_decimals = 300;

/// The powers of ten that a double holds exactly.
constexpr auto exact_powers_of_ten = [] {
  std::array<double, 23> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

/// The nearest multiple of 10^-decimals. Dividing by an exact power gives the double nearest to that decimal.
double rounded_to(double number, int decimals) {
  const auto size = static_cast<std::size_t>(std::abs(decimals));
  const double power =
      size < exact_powers_of_ten.size() ? exact_powers_of_ten[size] : std::pow(10.0, std::abs(decimals));
  return decimals >= 0 ? std::rint(number * power) / power : std::rint(number / power) * power;
}

/// The roundest offset that brings all numbers within 32 bits, if there is one.
std::optional<Scaling> grid_with(int decimals, const AxisSurvey& survey) {
  constexpr int int32_digits = 10;
  const double scale = decimals > 0 ? 1 / std::pow(10.0, decimals) : std::pow(10.0, -decimals);
  const auto fits = [&](double offset) {
    const double reach = std::max(std::abs(survey.low - offset), std::abs(survey.high - offset));
    return reach / scale < std::numeric_limits<std::int32_t>::max();
  };
  if (fits(0)) return Scaling{scale, 0};
  for (int zeros = int32_digits; zeros >= 0; --zeros) {
    const double offset = rounded_to(survey.low / 2 + survey.high / 2, decimals - zeros);
    if (fits(offset)) return Scaling{scale, offset};
  }
  return std::nullopt;
}

}  // namespace

void AxisSurvey::add(double number) {
  low = std::min(low, number);
  high = std::max(high, number);
  while (decimals < most_grid_decimals && rounded_to(number, decimals) != number) {
    if (static_cast<std::size_t>(++decimals) == exact_powers_of_ten.size()) decimals = most_grid_decimals;
  }
}

void AxisSurvey::add(const AxisSurvey& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  decimals = std::max(decimals, other.decimals);
}

Scaling las_grid_for(const AxisSurvey& survey) {
  if (survey.low > survey.high) return {};
  // Steps finer than a double's own would add nothing.
  const double largest = std::max(std::abs(survey.low), std::abs(survey.high));
  const double useful_decimals = std::floor(std::log10(0x1p53) - std::log10(largest));
  for (int decimals = static_cast<int>(std::min<double>(survey.decimals, useful_decimals));; --decimals) {
    if (const std::optional<Scaling> grid = grid_with(decimals, survey)) return *grid;
  }
}

}  // namespace nearglow
