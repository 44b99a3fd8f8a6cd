#include <algorithm>
#include <array>
#include <cmath>

#include "app/render/overlay/ticks.h"

namespace nearglow {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr TimeUnit month_unit{.months = 1};

/// Round times in seconds, and how much of "2024-03-05 12:30:00.5" tells them apart.
struct RoundTimes {
  std::vector<double> seconds;
  std::size_t label_size;
};

std::vector<double> multiples_in(Range range, double step, double offset = 0) {
  std::vector<double> found;
  const double first = std::ceil((range.low - offset) / step) * step + offset;
  while (first + step * static_cast<double>(found.size()) <= range.high) {
    found.push_back(first + step * static_cast<double>(found.size()));
  }
  return found;
}

RoundTimes round_months(Range seconds, int most_steps) {
  const Range months{month_unit.ticks_at(seconds.low), month_unit.ticks_at(seconds.high)};
  constexpr std::array steps{1.0,   2.0,   3.0,    6.0,    12.0,   24.0, 60.0, 120.0,
                             240.0, 600.0, 1200.0, 2400.0, 6000.0, 12e3, 24e3, 60e3};
  const double step =
      *std::lower_bound(steps.begin(), steps.end() - 1, (months.high - months.low) / most_steps);
  RoundTimes times{multiples_in(months, step, -1970 * 12), step < 12 ? 7U : 4U};
  std::ranges::transform(times.seconds, times.seconds.begin(),
                         [](double month) { return month_unit.seconds_at(month); });
  return times;
}

RoundTimes round_fractions(Range seconds, int most_steps) {
  const double whole = std::floor(seconds.low);
  // Labels end at the microsecond.
  const int steps = static_cast<int>(std::min<double>(most_steps, (seconds.high - seconds.low) * 1e6));
  RoundTimes times{{}, std::string::npos};
  if (steps < 2) return times;
  for (const Tick& tick : linear_ticks({seconds.low - whole, seconds.high - whole}, steps)) {
    times.seconds.push_back(whole + tick.value);
  }
  return times;
}

RoundTimes round_times(Range seconds, TimeType::Kind kind, int most_steps) {
  constexpr std::array steps{1.0,     2.0,        5.0,        10.0,        15.0,        30.0,
                             minute,  2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
                             hour,    2 * hour,   3 * hour,   6 * hour,    12 * hour,   day,
                             2 * day, 7 * day,    14 * day};
  const double least =
      std::max((seconds.high - seconds.low) / most_steps, kind == TimeType::Kind::date ? day : 0);
  if (least <= 0.5) return round_fractions(seconds, most_steps);
  if (least > steps.back()) return round_months(seconds, most_steps);
  const double step = *std::ranges::lower_bound(steps, least);
  constexpr double first_monday = 4 * day;
  return {multiples_in(seconds, step, step >= 7 * day ? first_monday : 0), step < minute ? 19U
                                                                           : step < day  ? 16U
                                                                                         : 10U};
}

}  // namespace

std::vector<Tick> time_ticks(Range range, const TimeType& type, int most_steps) {
  const Range seconds{type.unit.seconds_at(range.low), type.unit.seconds_at(range.high)};
  const auto text_at = [](double time) { return format_time(time, TimeType::Kind::timestamp); };
  if (text_at(seconds.low).empty() || text_at(seconds.high).empty()) return linear_ticks(range, most_steps);

  constexpr std::size_t date_size = 10;
  const bool has_dates = type.kind != TimeType::Kind::time_of_day;
  const auto [times, label_size] = round_times(seconds, type.kind, std::max(most_steps, 2));
  std::vector<Tick> ticks;
  std::string last_date;
  for (const double time : times) {
    if (!has_dates && (time < 0 || time > day)) continue;
    const std::string text =
        text_at(time).substr(0, has_dates ? label_size : std::max<std::size_t>(label_size, 16));
    const bool shows_date = has_dates && (text.size() <= date_size || last_date != text.substr(0, date_size));
    last_date = text.substr(0, date_size);
    ticks.push_back({type.unit.ticks_at(time), shows_date ? text : text.substr(date_size + 1)});
  }
  return ticks;
}

}  // namespace nearglow
