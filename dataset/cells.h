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

/// A time in ISO 8601, with a Z if it is UTC. Outside the calendar, the number itself.
std::string text_of(double ticks, const TimeType& type);

/// The same as text_of for a Cell, with all the digits of a 64-bit integer.
std::string exact_text_of(ExactNumber number);

/// Whether a cell is null, NaN, empty, or a common marker such as "n/a" in a column where that is no value.
bool is_missing_cell(const Cell& cell, const ColumnInfo& column);

/// Equal, or both NaN.
inline bool are_alike(const Cell& one, const Cell& other) {
  return one == other || (one.index() == other.index() && text_of(one) == text_of(other));
}

/// Reads "true" or "false", in any case.
std::optional<bool> boolean_in(std::string_view text);

/// Parses an integer of up to 64 bits. Only text_of's form is accepted: no plus sign or leading zeros.
std::optional<Cell> integer_in(std::string_view text);

/// The cells or the numbers of some rows, in row-major order. `rows` must be ascending.
std::vector<Cell> cells_in(const Table& table, std::span<const std::size_t> columns,
                           std::span<const Row> rows);
std::vector<double> numbers_in(const Table& table, std::span<const std::size_t> columns,
                               std::span<const Row> rows);

/// Whether different values of a column may round to this double: 64-bit integers, and times in text.
inline bool may_be_rounded_in(const ColumnInfo& column, double number) {
  return may_be_rounded(number) || (column.time && column.is_inferred);
}

/// A cell's `number`, made exact if the cell holds a 64-bit integer or a time, also as text.
ExactNumber exact_number(double number, const Cell& cell, const ColumnInfo& column);

/// One column's numbers, with all the digits of 64-bit integers. It reads cells only if some may be rounded.
std::vector<ExactNumber> exact_numbers(const Table& table, std::size_t column, Row first, Row last);
std::vector<ExactNumber> exact_numbers(const Table& table, std::size_t column, std::span<const Row> rows);

/// One run of rows from each of `runs` equal parts of `count` rows, or all rows if they are no more.
std::vector<Row> stratified_rows(Row count, Row runs, Row run_rows);

/// The first rows, up to `run_rows`, of up to `units` evenly spread units. `starts` is as
/// Table::batch_starts.
std::vector<Row> leading_rows(const std::vector<Row>& starts, std::size_t units, Row run_rows);

/// A stratified sample of rows, ascending, that depends only on the row count. A small table is taken whole.
std::vector<Row> sample_rows(const Table& table);

/// A smaller sample, for a look at every column of a table, however wide: runs of rows from start to end.
std::vector<Row> survey_rows(const Table& table);

/// Has the table of a file or a set keep the rows of those two samples.
void keep_samples(const Table& table);

/// For each of `count` columns from `first` on, the one value that some ascending rows have, unless it
/// varies.
std::vector<std::optional<Cell>> usual_cells(const Table& table, std::size_t first, std::size_t count,
                                             std::span<const Row> rows);

/// Whether a column is of one kind. A few values of other kinds are treated as data-entry errors.
inline bool is_mostly(std::size_t of_the_kind, std::size_t others) {
  return of_the_kind > 0 && others * 10 <= of_the_kind;
}

/// What a sample of one column holds, besides missing values.
struct ColumnSample {
  std::vector<double> numbers;  ///< All finite.
  std::size_t texts = 0;
  bool has_codes = false;  ///< Some numbers are written with leading zeros, as postcodes are.

  bool holds_numbers() const { return is_mostly(numbers.size(), texts); }
};

ColumnSample sample_column(const Table& table, std::size_t column);

}  // namespace nearglow
