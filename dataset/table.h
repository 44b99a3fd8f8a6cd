#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/color.h"
#include "core/positions.h"
#include "dataset/time.h"

namespace nearglow {

/// One cell: missing, a number of the type that the file stores, or UTF-8 text.
using Cell = std::variant<std::monostate, std::int64_t, std::uint64_t, float, double, std::string>;

/// One of the categories that a file declares for a column.
struct DeclaredCategory {
  std::string value;  ///< As text_of gives its cell.
  std::optional<PackedColor> color;
};

/// What is known of a column as a whole.
struct ColumnInfo {
  /// The alternative of Cell that its values have.
  enum class Storage { text, integer, float32, float64 };

  Storage storage = Storage::text;
  bool is_boolean = false;           ///< Its numbers are 0 and 1.
  std::optional<TimeType> time;      ///< Its numbers are ticks.
  std::optional<TimeUnit> duration;  ///< Its numbers are ticks too, but are shown as numbers.
  bool is_inferred = false;          ///< Only its text says that it is boolean or a time.
  std::optional<int> decimals;       ///< Of fixed-point numbers.

  /// These say when text such as "NA" is a value, and not a marker for a missing one.
  bool has_nulls = false;      ///< The format has a real missing value.
  std::size_t code_bytes = 0;  ///< The values are codes of this length, as those of countries are.

  /// In the file's own order, or null. Such a column is coloured by category, even if it holds numbers.
  std::shared_ptr<const std::vector<DeclaredCategory>> categories;
  bool is_ordered = false;  ///< Filters compare its text by the order of its categories.
  /// One of very many, as a gene is. It is read, shown and written only where the user names it.
  bool is_on_request = false;

  bool holds_floats() const { return storage == Storage::float32 || storage == Storage::float64; }
};

/// Rows per task in a table scan: few enough to stay in the cache, and enough to amortise a text table's
/// seek.
inline constexpr Row table_batch_rows = 8 << 10;

/// All rows and columns of a file. A table decodes cells lazily, so an unused column costs nothing. Many
/// threads may read it at once.
class Table {
 public:
  virtual ~Table() = default;

  virtual Row rows() const = 0;

  /// One name for each column, all different.
  virtual const std::vector<std::string>& names() const = 0;

  virtual ColumnInfo info(std::size_t /*column*/) const { return {}; }

  /// The table of the file's own format. A table that wraps it has the same columns, and perhaps more.
  virtual const Table& stored() const { return *this; }

  /// False for untyped formats such as CSV, where every cell is its original text, even if that is a number.
  virtual bool is_typed() const { return true; }

  /// Whether it reads its file when asked for cells, and does not keep the bytes. Any read then throws an
  /// Error if the file has changed.
  virtual bool is_on_disk() const { return false; }

  /// Ascending rows, from 0 to rows() inclusive, that cut the table into the units in which a scan is
  /// cheapest, such as LAZ chunks. One thread should read each unit, in order.
  virtual std::vector<Row> batch_starts() const;

  /// Up to `most` ascending rows, spread evenly over the table, that are quick to read even from a cold disk.
  virtual std::vector<Row> quick_rows(std::size_t most) const;

  /// A hint that these ascending rows will be read often, as samples are. A table in which one row costs a
  /// whole chunk keeps them when it first decodes them.
  virtual void keep_rows(std::span<const Row> /*rows*/) const {}

  /// Fills `out` in row-major order with the cells of `columns`, starting at row `first`.
  virtual void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const = 0;

  /// The same for their numbers. A cell that is not a number gives NaN.
  virtual void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const = 0;

  /// Whether a typed table has no value in a column of text. Its type then says nothing: pandas writes such a
  /// column as Arrow's null.
  virtual bool has_only_nulls(std::size_t column) const;

  /// The indices of all columns.
  std::vector<std::size_t> all_columns() const {
    std::vector<std::size_t> columns(names().size());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  }

  /// Those that are not on request.
  std::vector<std::size_t> listed_columns() const;

  /// One cell for each column. Those on request are left missing, unless they are `requested`.
  std::vector<Cell> record(Row row, std::span<const std::size_t> requested = {}) const;
};

/// A table, and which of its columns are x, y and perhaps z.
struct Records {
  std::shared_ptr<const Table> table;
  std::vector<std::size_t> axes;
  std::vector<std::size_t> colors;  ///< The columns that hold the points' own colours, if any.

  std::vector<std::string> axis_names() const {
    std::vector<std::string> names;
    for (const std::size_t column : axes) {
      names.push_back(table->names()[column]);
    }
    return names;
  }
};

}  // namespace nearglow
