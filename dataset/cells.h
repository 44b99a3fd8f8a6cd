#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/table.h"

/// Reading a table's values, whatever its format.
namespace nearglow {

/// Text unchanged, a number in its shortest round-trip form, and "" for a missing value.
std::string text_of(const Cell& cell);

/// Whether a cell is null, NaN, or a common missing-value marker such as "n/a".
bool is_missing_cell(const Cell& cell);

/// Parses an integer of up to 64 bits. Only text_of's form is accepted: no plus sign or leading zeros.
std::optional<Cell> integer_in(std::string_view text);

/// The cells or the numbers of some rows, in row-major order. `rows` must be ascending.
std::vector<Cell> cells_in(const Table& table, std::span<const std::size_t> columns,
                           std::span<const Row> rows);
std::vector<double> numbers_in(const Table& table, std::span<const std::size_t> columns,
                               std::span<const Row> rows);

/// A stratified sample of rows, ascending, that depends only on the row count. A small table is taken whole.
std::vector<Row> sample_rows(const Table& table);

/// What a sample of one column holds, besides missing values.
struct ColumnSample {
  std::vector<double> numbers;  ///< All finite.
  std::size_t texts = 0;
  bool is_float32 = false;
  bool is_time = false;  ///< Displayed as text, but also has a numeric value: its ticks.

  /// A little text among many numbers is treated as data-entry errors.
  bool holds_numbers() const { return !numbers.empty() && texts * 10 <= numbers.size(); }
};

ColumnSample sample_column(const Table& table, std::size_t column);

}  // namespace nearglow
