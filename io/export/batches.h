#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "core/row_set.h"
#include "dataset/table.h"
#include "io/output_file.h"

namespace nearglow {

/// One column of consecutive exported rows.
struct BatchColumn {
  std::vector<double> numbers;  ///< NaN for a cell that is no number.
  /// Empty if the numbers say it all. Numbers from a text file stay text, with a decimal point and no
  /// thousands separators.
  std::vector<Cell> cells;
};

struct ExportBatch {
  Row rows_before = 0;  ///< In the export.
  std::vector<Row> rows;
  std::vector<BatchColumn> columns;  ///< One for each column of the export. Those not asked for are empty.
};

/// Cuts `rows` into batches of `batch_rows`, with no columns. Runs `prepare` on them in parallel, then calls
/// the functions that it returns serially, in row order. Only a few batches for each thread exist at a time.
using DeliverBatch = std::function<void()>;
using PrepareBatch = std::function<DeliverBatch(ExportBatch&)>;
void for_each_batch_of(const RowSet& rows, Row batch_rows, const ProgressRange& progress,
                       const PrepareBatch& prepare);

/// The rows to export, in batches that every format shares. Column 0 is the source row number, and the
/// table's columns follow.
class ExportBatches {
 public:
  struct Column {
    ColumnInfo info;
    bool parses_numbers = false;  ///< Its cells are text, and mostly numbers.
    bool is_axis = false;
  };

  /// The arguments must outlive it.
  ExportBatches(const Records& records, const RowSet& rows);

  const Table& table() const { return *table_; }
  const RowSet& rows() const { return *rows_; }
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<std::size_t>& axes() const { return axes_; }
  /// The column that holds the points' colours as the bits 0xAARRGGBB, if there is one.
  std::optional<std::size_t> packed_color() const { return packed_color_; }

  /// As for_each_batch_of, with the columns `wanted`, which is ascending. A batch takes a few megabytes,
  /// however wide its rows are.
  void for_each_batch(const std::vector<std::size_t>& wanted, const ProgressRange& progress,
                      const PrepareBatch& prepare) const;
  /// With all columns.
  void for_each_batch(const ProgressRange& progress, const PrepareBatch& prepare) const;

 private:
  void measure_texts();
  void find_numeric_text();
  void read(const std::vector<std::size_t>& wanted, ExportBatch& batch) const;

  const Table* table_;
  const RowSet* rows_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  std::vector<std::size_t> axes_;
  std::optional<std::size_t> packed_color_;
  std::size_t text_values_ = 0;  ///< The size of a typical row's texts, in cells.
};

/// Whether digits are an identifier that a number would corrupt: a postcode with leading zeros, a telephone
/// number, a very long ID, or a hexadecimal one whose only letter is e.
bool is_code(std::string_view text);

void write_delimited(const ExportBatches& batches, char separator, bool verbatim, OutputFile& file,
                     const ProgressRange& progress);
void write_ply(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);
void write_parquet(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);

}  // namespace nearglow
