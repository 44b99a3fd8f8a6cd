#pragma once

#include <span>
#include <string_view>

#include "core/progress_range.h"
#include "core/row_set.h"
#include "dataset/condition.h"
#include "dataset/table.h"

/// Full-table scans that select rows. They throw Cancelled or OutOfMemory.
namespace nearglow {

RowSet rows_where(const Table& table, Condition condition, const ProgressRange& progress);

/// The rows that have `text` in any listed column, whatever its case and accents.
RowSet rows_containing(const Table& table, std::string_view text, const ProgressRange& progress);

/// The rows whose x and y lie in a polygon or on its edge.
RowSet rows_within(const Records& records, std::span<const glm::dvec2> corners,
                   const ProgressRange& progress);

}  // namespace nearglow
