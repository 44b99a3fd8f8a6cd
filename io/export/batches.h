#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "core/row_set.h"
#include "dataset/table.h"
#include "io/output_file.h"

namespace nearglow {

/// The narrowest type that holds all of a column's values exactly.
struct ColumnType {
  enum Kind { integer, float32, float64, text };

  Kind kind = integer;
  bool has_missing = false;
  std::int64_t lowest = 0;  ///< The range of the column's integers, widened to include 0.
  std::uint64_t highest = 0;
  std::size_t longest_bytes = 0;  ///< Of the values as text.

  bool fits_float64() const { return lowest >= -(1LL << 53) && highest <= 1ULL << 53; }
};

/// The rows to export, in batches that every format shares. Column 0 is the source row number, and the
/// table's columns follow.
class ExportBatches {
 public:
  /// The arguments must outlive it.
  ExportBatches(const Records& records, const RowSet& rows);

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<std::size_t>& axes() const { return axes_; }
  Row count() const { return rows_->count(); }

  /// Consecutive exported rows, in row-major order. Numbers from a text file stay text, with a decimal point
  /// and no thousands separators. `numbers` has each cell's number, or NaN.
  struct Batch {
    std::vector<Cell> cells;
    std::vector<double> numbers;
  };

  /// Runs `prepare` on batches in parallel, then calls the functions that it returns serially, in row order.
  using Deliver = std::function<void()>;
  void for_each_batch(const ProgressRange& progress, const std::function<Deliver(Batch&)>& prepare) const;

  /// Infers the column types, which takes a full scan.
  std::vector<ColumnType> types(const ProgressRange& progress) const;

  /// Casts each cell to its column's type: text, integer or float. Missing cells stay missing.
  void convert(Batch& batch, const std::vector<ColumnType>& types) const;

 private:
  Batch read(Row first, Row last) const;
  Cell typed(const Batch& batch, std::size_t i) const;

  const Table* table_;
  const RowSet* rows_;
  std::vector<std::string> names_;
  std::vector<std::size_t> axes_;
  std::vector<bool> holds_numbers_;
};

void write_delimited(const ExportBatches& batches, char separator, bool verbatim, OutputFile& file,
                     const ProgressRange& progress);
void write_ply(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);
void write_parquet(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);

}  // namespace nearglow
