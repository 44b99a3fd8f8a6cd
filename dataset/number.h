#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

/// Numbers as people and spreadsheets write them. Nothing here depends on the locale.
namespace nearglow {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Reads a whole cell as a number whose decimal mark is `decimal`, a point or a comma. The other mark, spaces
/// or apostrophes may group the digits before it. "nan" and "inf" count as numbers.
std::optional<double> parse_number(std::string_view cell, char decimal);

/// The number that any program would read in `text`: a decimal point, no grouping, no padding. Otherwise NaN.
double plain_number(std::string_view text);

/// The finite numbers between `separators`, as typed in an option. Empty if any part is something else.
std::vector<double> parse_numbers(std::string_view text, std::string_view separators);

/// Whether a cell is a finite number with either decimal mark.
bool is_number(std::string_view cell);

/// Whether a cell is empty, or says in one of the usual ways that it has no finite value.
bool is_missing(std::string_view cell);

/// Whether a cell is digits alone.
inline bool is_count(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

constexpr char other_mark(char decimal) {
  return decimal == '.' ? ',' : '.';
}

}  // namespace nearglow
