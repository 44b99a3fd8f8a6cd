#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// The syntax tree of a filter, bound to the columns of one table.
struct Condition {
  enum Kind {
    all,
    any,
    none,
    missing,
    contains,
    compares_numbers,
    compares_text,
    among_numbers,
    among_texts
  };

  /// Bit mask of the orderings that a comparison accepts.
  enum Order { less = 1, equal = 2, greater = 4 };

  struct Column {
    std::size_t index;
    bool operator==(const Column&) const = default;
  };
  struct RowNumber {
    bool operator==(const RowNumber&) const = default;
  };
  using Operand = std::variant<Column, RowNumber, ExactNumber, std::string>;

  Kind kind = all;
  std::vector<Condition> parts;  ///< The children of all, any and none.
  Operand left;
  Operand right;
  int accepted = equal;
  bool by_wall_clock = false;  ///< Text is compared as wall_clock_text gives it.
  /// Where a number stands for quoted text, that text, for the cells that are no number.
  std::optional<std::string> quoted;
  /// What `left` must be among, in ascending order.
  std::vector<ExactNumber> numbers;
  std::vector<std::string> texts;

  bool reads(std::size_t column) const {  // NOLINT(misc-no-recursion): the parser limits the depth.
    const Operand wanted = Column{column};
    const bool has_right = kind == compares_numbers || kind == compares_text;
    if (kind != all && kind != any && kind != none) return left == wanted || (has_right && right == wanted);
    bool found = false;
    for (const Condition& part : parts) {
      found = found || part.reads(column);
    }
    return found;
  }
};

/// Throws a FilterSyntaxError.
Condition parse_condition(std::string_view filter, const Table& table);

}  // namespace nearglow
