#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dataset/exact_number.h"

/// Dates and times. They count from the start of 1970, or from midnight for a time of day. There are no leap
/// seconds, and no time zone but UTC and fixed offsets from it.
namespace nearglow {

inline constexpr std::int64_t day_seconds = 86'400;

struct Instant {
  std::int64_t seconds = 0;
  std::int32_t nanoseconds = 0;  ///< From 0 up, also before 1970.

  double as_seconds() const { return static_cast<double>(seconds) + nanoseconds / 1e9; }
};

/// The length of one tick of a column: `seconds / per` seconds, or else a number of calendar months.
struct TimeUnit {
  std::int64_t seconds = 1;
  std::int64_t per = 1;  ///< A power of ten, up to 10^9.
  std::int64_t months = 0;

  double seconds_at(double ticks) const;
  double ticks_at(double seconds_since_1970) const;
  ExactNumber ticks_at(Instant instant) const;

  bool operator==(const TimeUnit&) const = default;
};

struct TimeType {
  enum class Kind { date, timestamp, time_of_day };

  Kind kind = Kind::timestamp;
  bool is_utc = false;  ///< Otherwise it is a wall clock's time, in no known zone.
  TimeUnit unit;
};

struct ParsedTime {
  Instant instant;
  TimeType::Kind kind = TimeType::Kind::date;
  bool has_zone = false;
  int zone_seconds = 0;  ///< How far the time as written is ahead of `instant`.
};

/// Reads ISO 8601: "2024-03-05", "12:30:00.5", or a date and a time with a T or a space between them. After a
/// date the seconds may be left out, and "Z", "UTC" or an offset such as "+01:00" may follow.
std::optional<ParsedTime> parse_time(std::string_view text);

/// A date and time as written, without its zone, in one spelling that sorts by its bytes. Any other text is
/// returned as it is.
std::string wall_clock_text(std::string text);

/// ISO 8601 with a space for the T, to the microsecond and without zeros at the end of the fraction. Empty
/// outside the years 0 to 9999.
std::string format_time(double seconds, TimeType::Kind kind);

}  // namespace nearglow
