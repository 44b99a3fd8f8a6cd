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

/// One cell: missing, a number of the type that the file stores, or UTF-8 text.
using Cell = std::variant<std::monostate, std::int64_t, std::uint64_t, float, double, std::string>;

/// Rows per task in a table scan: few enough to stay in the cache, and enough to amortise a text table's
/// seek.
inline constexpr Row table_batch_rows = 8 << 10;

/// All rows and columns of a file. A table keeps the file's bytes in memory and decodes cells lazily, so an
/// unused column costs nothing. It never rereads the file, and many threads may read it at once.
class Table {
 public:
  virtual ~Table() = default;

  virtual Row rows() const = 0;

  /// One name for each column, all different.
  virtual const std::vector<std::string>& names() const = 0;

  /// False for untyped formats such as CSV, where every cell is its original text, even if that is a number.
  virtual bool is_typed() const { return true; }

  /// Fills `out` in row-major order with the cells of `columns`, starting at row `first`.
  virtual void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const = 0;

  /// The same for their numbers. A cell that is not a number gives NaN.
  virtual void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const = 0;

  /// The indices of all columns.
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
  std::vector<std::size_t> colors;  ///< The columns that hold the points' own colours, if any.
};

}  // namespace nearglow
