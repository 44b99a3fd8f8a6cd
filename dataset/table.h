#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// One cell, as its file has it: missing, a number of the file's own kind, or UTF-8 text.
using Cell = std::variant<std::monostate, std::int64_t, std::uint64_t, float, double, std::string>;

/// How many rows a thread reads at a time in a pass over a table: few enough to stay in the cache, and enough
/// to repay a text table's search for the first of them.
inline constexpr Row table_batch_rows = 8 << 10;

/// The records of a file, with every column. A table keeps the file's bytes and decodes cells when asked,
/// so a column that nobody looks at costs nothing. It never goes back to the file, and many threads may
/// read it at once.
class Table {
 public:
  virtual ~Table() = default;

  virtual Row rows() const = 0;

  /// One name for each column, all different.
  virtual const std::vector<std::string>& names() const = 0;

  /// False if the file has no types, so that every cell is text, as typed, though it may spell a number.
  virtual bool is_typed() const { return true; }

  /// Writes the cells in `columns` for as many rows from `first` on as fill `out`, row by row.
  virtual void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const = 0;

  /// The same for their numbers. A cell that is not a number gives NaN.
  virtual void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const = 0;

  /// The number of each column.
  std::vector<std::size_t> all_columns() const {
    std::vector<std::size_t> columns(names().size());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  }

  /// One cell for each column.
  std::vector<Cell> record(Row row) const {
    std::vector<Cell> cells(names().size());
    read_cells(all_columns(), row, cells);
    return cells;
  }
};

/// A table, and which of its columns are x, y and perhaps z.
struct Records {
  std::shared_ptr<const Table> table;
  std::vector<std::size_t> axes;
  std::vector<std::size_t> colors;  ///< Those that give the points their own colours, if any do.
};

}  // namespace nearglow
