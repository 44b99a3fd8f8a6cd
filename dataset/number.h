#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

/// Numbers as people and spreadsheets write them. Nothing here depends on the locale.
namespace nearglow {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Parses a whole cell. `decimal` is the decimal mark, a point or a comma. The other mark, spaces and
/// apostrophes are accepted as thousands separators. "nan" and "inf" count as numbers.
std::optional<double> parse_number(std::string_view cell, char decimal);

/// The number that any program would read in `text`: a decimal point, no grouping, no padding. Otherwise NaN.
double plain_number(std::string_view text);

/// The finite numbers between `separators`, as typed in an option. Empty if any part is something else.
std::vector<double> parse_numbers(std::string_view text, std::string_view separators);

/// Whether a cell is a finite number with either decimal mark.
bool is_number(std::string_view cell);

/// Whether a cell is empty or a common marker for a missing or non-finite value, such as "n/a" or "inf".
bool is_missing(std::string_view cell);

/// Whether a cell is digits alone.
inline bool is_count(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Whether a cell has the form of a country's or an airport's code: two letters, or three capitals.
inline bool is_letter_code(std::string_view cell) {
  const auto suits = [&](char c) {
    return (c >= 'A' && c <= 'Z') || (cell.size() == 2 && c >= 'a' && c <= 'z');
  };
  return (cell.size() == 2 || cell.size() == 3) && std::ranges::all_of(cell, suits);
}

constexpr char other_mark(char decimal) {
  return decimal == '.' ? ',' : '.';
}

}  // namespace nearglow
