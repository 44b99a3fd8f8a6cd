#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// The syntax tree of a filter, bound to the columns of one table.
struct Condition {
  enum Kind { all, any, none, missing, contains, compares_numbers, compares_text };

  /// Bit mask of the orderings that a comparison accepts.
  enum Order { less = 1, equal = 2, greater = 4 };

  struct Column {
    std::size_t index;
  };
  struct RowNumber {};
  /// The sum of the two is exact for any 64-bit integer, which a double alone is not.
  struct Number {
    double rounded = 0;
    double remainder = 0;
  };
  using Operand = std::variant<Column, RowNumber, Number, std::string>;

  Kind kind = all;
  std::vector<Condition> parts;  ///< The children of all, any and none.
  Operand left;
  Operand right;
  int accepted = equal;
};

/// For a cell that holds a 64-bit integer, also as text: the integer minus its nearest double. Otherwise 0.
double rounding_remainder(const Cell& cell);

/// Throws a FilterSyntaxError.
Condition parse_condition(std::string_view filter, const Table& table);

}  // namespace nearglow
