#pragma once

#include <string>
#include <vector>

#include "core/progress_range.h"
#include "core/row_set.h"
#include "dataset/table.h"

namespace nearglow {

/// Statistics of one column over a set of rows.
struct ColumnSummary {
  std::string name;
  ColumnInfo info;
  Row missing = 0;

  Row numbers = 0;  ///< The count of finite numbers, which the next three fields describe.
  ExactNumber lowest;
  double mean = 0;
  ExactNumber highest;

  /// Text and labels with their counts, the commonest first. Empty if there are too many to count.
  std::vector<std::pair<std::string, Row>> values;
};

std::vector<ColumnSummary> summarise_rows(const Table& table, const std::vector<std::size_t>& columns,
                                          const RowSet& rows, const ProgressRange& progress);

}  // namespace nearglow
