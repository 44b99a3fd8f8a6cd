#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// A parsed filter, bound to the columns of one table.
struct Condition {
  enum Kind { all, any, none, is_missing, contains, compares_numbers, compares_text };

  /// The orders of two values that a comparison accepts, as bits.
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
  std::vector<Condition> parts;  ///< Of all, any and none.
  Operand left;
  Operand right;
  int accepted = equal;
};

/// What rounding to a double takes from a cell that holds or spells a 64-bit integer. 0 for any other cell.
double rounding_remainder(const Cell& cell);

/// Throws a FilterSyntaxError.
Condition parse_condition(std::string_view filter, const Table& table);

}  // namespace nearglow
