#pragma once

#include <fmt/format.h>

#include "core/offset.h"
#include "core/text.h"
#include "dataset/cells.h"

/// Values as text, for the panel, the overlay and the commands alike.
namespace nearglow {

/// About five significant digits, for a distance or a mean.
inline std::string format_measure(double value) {
  return std::abs(value) >= 1e5 && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.5g}", value);
}

/// "700 of 3,000,000".
inline std::string format_share(Row count, Row of) {
  return format_count(count) + " of " + format_count(of);
}

/// A length of time, in the largest unit that it has two of.
inline std::string format_duration(double seconds) {
  for (const auto& [unit, name] : {std::pair(86'400.0, " days"), {3600.0, " h"}, {60.0, " min"}}) {
    if (std::abs(seconds) >= 2 * unit) return format_measure(seconds / unit) + name;
  }
  return format_measure(seconds) + " s";
}

/// The shortest text that round-trips to the stored number.
inline std::string format_coordinate(double value, NumberType type) {
  return type == NumberType::float32 ? fmt::to_string(to_float(value)) : fmt::to_string(value);
}

/// A column's number as a time, or with the decimals of its fixed-point scale. Empty for other columns.
inline std::optional<std::string> format_typed(double value, const ColumnInfo& column) {
  if (!std::isfinite(value)) return std::nullopt;
  if (column.time) return text_of(value, *column.time);
  if (column.decimals) return fmt::format("{:.{}f}", value, *column.decimals);
  return std::nullopt;
}

/// A column's lowest, highest or mean value. It has all its digits if it is a whole number or a short one.
inline std::string format_statistic(ExactNumber number, const ColumnInfo& column) {
  if (const auto typed = format_typed(number.rounded, column)) return *typed;
  if (!column.holds_floats() && may_be_rounded(number.rounded)) return exact_text_of(number);
  const bool is_narrow = column.storage == ColumnInfo::Storage::float32;
  const std::string whole =
      format_coordinate(number.rounded, is_narrow ? NumberType::float32 : NumberType::float64);
  const bool is_integer = whole.find_first_of(".e") == std::string::npos;
  return is_integer || whole.size() <= (is_narrow ? 7 : 11) ? whole : format_measure(number.rounded);
}

/// One line that is safe to show.
inline std::string format_cell(const Cell& cell, const ColumnInfo& column = {}) {
  if (const auto* number = std::get_if<double>(&cell))
    return format_typed(*number, column).value_or(text_of(cell));
  if (const auto* number = std::get_if<std::int64_t>(&cell); number != nullptr && column.time)
    return text_of(static_cast<double>(*number), *column.time);
  return printable(text_of(cell));
}

}  // namespace nearglow
