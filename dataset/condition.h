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
  /// A long double holds any 64-bit integer exactly.
  using Operand = std::variant<Column, RowNumber, long double, std::string>;

  Kind kind = all;
  std::vector<Condition> parts;  ///< Of all, any and none.
  Operand left;
  Operand right;
  int accepted = equal;
};

/// The integer of up to 64 bits that `text` spells, or else `rounded`.
long double exact_number(std::string_view text, double rounded);

/// Throws a FilterSyntaxError.
Condition parse_condition(std::string_view filter, const Table& table);

}  // namespace nearglow
