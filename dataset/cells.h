#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/table.h"

/// Reading a table's values, whatever its format.
namespace nearglow {

/// Text as it is, a number in the fewest digits that give it back, and nothing for a missing value.
std::string text_of(const Cell& cell);

/// Whether a cell has no value, is NaN, or says in one of the usual ways that it has none.
bool is_missing_cell(const Cell& cell);

/// An integer cell for text that is an integer of up to 64 bits, spelled just as text_of would.
std::optional<Cell> integer_in(std::string_view text);

/// The cells or the numbers of some rows, row by row. The rows must rise.
std::vector<Cell> cells_in(const Table& table, std::span<const std::size_t> columns,
                           std::span<const Row> rows);
std::vector<double> numbers_in(const Table& table, std::span<const std::size_t> columns,
                               std::span<const Row> rows);

/// The same rising rows for every table of this size: all of a small one, and runs from all over a large one.
std::vector<Row> sample_rows(const Table& table);

/// What a sample of one column holds, besides missing values.
struct ColumnSample {
  std::vector<double> numbers;  ///< All finite.
  std::size_t texts = 0;
  bool is_float32 = false;
  bool is_time = false;  ///< Shown as text, though it has numbers: its ticks.

  /// A few words among many numbers are taken for slips.
  bool holds_numbers() const { return !numbers.empty() && texts * 10 <= numbers.size(); }
};

ColumnSample sample_column(const Table& table, std::size_t column);

}  // namespace nearglow
