#pragma once

#include <map>
#include <unordered_set>

#include "dataset/cells.h"
#include "dataset/condition.h"
#include "dataset/tokens.h"

namespace nearglow {

/// Binds the operands of a filter to a table's columns, and gives each literal its column's type. Its
/// functions throw a FilterSyntaxError.
class ComparisonBinder {
 public:
  /// The arguments must outlive it.
  ComparisonBinder(std::string_view filter, const Table& table) : filter_(filter), table_(table) {}

  [[noreturn]] void fail(const Token& token, const std::string& message) const;

  Condition::Operand column_for(const Token& token, bool may_be_text = false) const;

  /// Whether the token is a number, quoted text, or a true or false that names no column.
  bool is_literal(const Token& token) const;

  /// `orders` is a mask of Condition::Order.
  Condition comparison(const Token& left, int orders, const Token& right, bool is_in_list = false);

  /// The test that a column is true, or nothing unless the token names a boolean column.
  std::optional<Condition> truth_of(const Token& token) const;

 private:
  /// A sample of a column, with its values ready for look-up.
  struct Known {
    ColumnInfo info;
    ColumnSample sample;  ///< With its numbers sorted.
    std::unordered_set<std::string> texts;
    bool has_strings = false;

    bool is_text() const { return sample.numbers.empty() && sample.texts > 0; }
  };

  const Known& known(const Condition::Operand& operand);
  ExactNumber number_for(const Token& column, const Known& values, const Token& literal) const;
  /// Throws if the order of bytes is not the order that the user means.
  void check_order(const Token& column, const Known& values, const Token& literal) const;
  void bind_text(const Token& column, const Known& values, const Token& literal, Condition& condition) const;

  std::string_view filter_;
  const Table& table_;
  std::map<std::size_t, Known> known_;
  Known row_numbers_;
};

}  // namespace nearglow
