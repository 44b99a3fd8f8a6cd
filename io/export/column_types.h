#pragma once

#include <set>

#include "io/export/batches.h"

/// The types of the exported columns, for the formats that have types.
namespace nearglow {

/// The narrowest type that holds all of a column's values exactly.
struct ColumnType {
  enum Kind { integer, float32, float64, text };

  Kind kind = integer;
  bool has_missing = false;  ///< Not known for floats.
  std::int64_t lowest = 0;   ///< The range of the column's integers, widened to include 0.
  std::uint64_t highest = 0;
  /// For text, every different value, unless there are many.
  std::optional<std::set<std::string>> labels;
  /// For a text file's ISO times, the type that holds them all, if one does.
  std::optional<TimeType> time;

  bool fits_float64() const { return lowest >= -(1LL << 53) && highest <= 1ULL << 53; }
};

/// Scans all columns but those of floats.
std::vector<ColumnType> column_types(const ExportBatches& batches, const ProgressRange& progress);

/// Makes the cells of a text column strings, and those of any other numbers. Missing ones stay missing.
void convert(BatchColumn& values, const ExportBatches::Column& column, ColumnType::Kind kind);

/// The two's complement of a value of a converted integer column. Empty if it is missing.
inline std::optional<std::uint64_t> integer_at(const BatchColumn& values, std::size_t row) {
  if (values.cells.empty()) return static_cast<std::int64_t>(values.numbers[row]);
  if (const auto* number = std::get_if<std::int64_t>(&values.cells[row])) return *number;
  if (const auto* number = std::get_if<std::uint64_t>(&values.cells[row])) return *number;
  return std::nullopt;
}

}  // namespace nearglow
