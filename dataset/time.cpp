#include "dataset/time.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace nearglow {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t second_nanoseconds = 1'000'000'000;
/// The start of the year 0, and of the year 10000.
constexpr double first_calendar_seconds = -62'167'219'200;
constexpr double last_calendar_seconds = 253'402'300'800;
constexpr double mean_month_seconds = chrono::seconds(chrono::months(1)).count();

bool is_in_calendar(double seconds) {
  return seconds >= first_calendar_seconds && seconds < last_calendar_seconds;
}

std::int64_t seconds_at_start_of(chrono::year_month_day day) {
  return chrono::sys_days(day).time_since_epoch().count() * day_seconds;
}

/// `months` is a whole number of months since the start of 1970.
double start_of_month(double months) {
  if (!is_in_calendar(months * mean_month_seconds)) return months * mean_month_seconds;
  const chrono::year_month month = chrono::year(1970) / 1 + chrono::months(static_cast<int>(months));
  return static_cast<double>(seconds_at_start_of(month / 1));
}

/// Takes the parts of a time from the start of a text. After a part that is wrong, `is_valid` stays false.
struct TimeScanner {
  std::string_view rest;
  bool is_valid = true;

  bool has_digit() const { return !rest.empty() && rest.front() >= '0' && rest.front() <= '9'; }

  bool take(std::string_view signs) {
    const bool found = !rest.empty() && signs.find(rest.front()) != std::string_view::npos;
    if (found) rest.remove_prefix(1);
    return found;
  }

  int take_number(int digits, int most) {
    int number = 0;
    for (; digits > 0 && has_digit(); --digits, rest.remove_prefix(1)) {
      number = 10 * number + (rest.front() - '0');
    }
    is_valid = is_valid && digits == 0 && number <= most;
    return number;
  }

  int take_after(std::string_view sign, int most) {
    is_valid = take(sign) && is_valid;
    return take_number(2, most);
  }

  std::int64_t take_date() {
    const int year = take_number(4, 9999);
    const int month = take_after("-", 12);
    const chrono::year_month_day day = chrono::year(year) / month / take_after("-", 31);
    is_valid = is_valid && day.ok();
    return is_valid ? seconds_at_start_of(day) : 0;
  }

  Instant take_clock(bool needs_seconds) {
    Instant time{3600 * take_number(2, 23)};
    time.seconds += 60 * take_after(":", 59);
    if (!needs_seconds && !rest.starts_with(':')) return time;
    time.seconds += take_after(":", 60);
    if (!take(".,")) return time;
    is_valid = is_valid && has_digit();
    for (int place = second_nanoseconds / 10; has_digit(); place /= 10) {
      time.nanoseconds += place * take_number(1, 9);
    }
    return time;
  }

  /// The seconds by which the time is ahead of UTC.
  int take_zone() {
    take(" ");
    if (rest == "Z" || rest == "z" || rest == "UTC") return rest = {}, 0;
    const int sign = rest.starts_with('-') ? -1 : 1;
    const int hours = take_after("+-", 23);
    const bool has_minutes = take(":") || has_digit();
    return sign * 60 * (60 * hours + (has_minutes ? take_number(2, 59) : 0));
  }
};

}  // namespace

double TimeUnit::seconds_at(double ticks) const {
  if (months == 0) return ticks * static_cast<double>(seconds) / static_cast<double>(per);
  const double count = ticks * static_cast<double>(months);
  const double whole = std::floor(count);
  return std::lerp(start_of_month(whole), start_of_month(whole + 1), count - whole);
}

double TimeUnit::ticks_at(double seconds_since_1970) const {
  if (months == 0) return seconds_since_1970 * static_cast<double>(per) / static_cast<double>(seconds);
  // The mean month is never a whole month out.
  double whole = std::round(seconds_since_1970 / mean_month_seconds);
  if (start_of_month(whole) > seconds_since_1970) --whole;
  const double start = start_of_month(whole);
  return (whole + (seconds_since_1970 - start) / (start_of_month(whole + 1) - start)) /
         static_cast<double>(months);
}

ExactNumber TimeUnit::ticks_at(Instant instant) const {
  if (months != 0 || std::abs(instant.seconds) >= INT64_MAX / per) return {ticks_at(instant.as_seconds())};
  const std::int64_t tick_nanoseconds = second_nanoseconds / per;
  ExactNumber ticks = ExactNumber::of(instant.seconds * per + instant.nanoseconds / tick_nanoseconds);
  const double whole = ticks.rounded;
  const double fraction =
      static_cast<double>(instant.nanoseconds % tick_nanoseconds) / static_cast<double>(tick_nanoseconds);
  ticks.rounded += fraction;
  ticks.remainder += fraction - (ticks.rounded - whole);
  return seconds == 1 ? ticks : ExactNumber{ticks.rounded / static_cast<double>(seconds)};
}

std::optional<ParsedTime> parse_time(std::string_view text) {
  if (text.size() < 8) return std::nullopt;
  TimeScanner scanner{text};
  ParsedTime time;
  if (text[2] == ':') {
    time = {scanner.take_clock(/*needs_seconds=*/true), TimeType::Kind::time_of_day};
  } else if (time.instant.seconds = scanner.take_date(); scanner.take("Tt ")) {
    const Instant clock = scanner.take_clock(/*needs_seconds=*/false);
    time = {{time.instant.seconds + clock.seconds, clock.nanoseconds},
            TimeType::Kind::timestamp,
            !scanner.rest.empty()};
    if (time.has_zone) time.zone_seconds = scanner.take_zone();
    time.instant.seconds -= time.zone_seconds;
  }
  return scanner.is_valid && scanner.rest.empty() ? std::optional(time) : std::nullopt;
}

std::string wall_clock_text(std::string text) {
  const std::optional<ParsedTime> time = parse_time(text);
  if (!time) return text;
  const auto seconds = static_cast<double>(time->instant.seconds + time->zone_seconds);
  return fmt::format("{}.{:09}", format_time(seconds, TimeType::Kind::timestamp), time->instant.nanoseconds);
}

std::string format_time(double seconds, TimeType::Kind kind) {
  if (!is_in_calendar(seconds)) return "";
  const double whole = std::floor(seconds);
  const chrono::microseconds fraction(std::llround((seconds - whole) * 1e6));
  const auto time = chrono::sys_seconds(chrono::seconds(static_cast<std::int64_t>(whole))) + fraction;
  const chrono::sys_days midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day day(midnight);
  std::string date =
      fmt::format("{:04}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
  if (kind == TimeType::Kind::date) return date;

  const chrono::hh_mm_ss parts(time - midnight);
  std::string clock = fmt::format("{:02}:{:02}:{:02}.{:06}", parts.hours().count(), parts.minutes().count(),
                                  parts.seconds().count(), parts.subseconds().count());
  clock.erase(clock.find_last_not_of('0') + 1);
  if (clock.ends_with('.')) clock.pop_back();
  return kind == TimeType::Kind::time_of_day ? clock : date + ' ' + clock;
}

}  // namespace nearglow
