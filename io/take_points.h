#pragma once

#include "dataset/sharded_table.h"
#include "io/load.h"
#include "io/row_scan.h"

namespace nearglow {

/// Fills in all of a dataset that follows from its axes: an array or packed tiles, the colours, the bounds
/// and the coordinate system. The scan's table has the columns of the dataset's files. Throws an Error if no
/// row has a position. `by_line` is set while a file is opened, when flags can choose other axes.
void take_points(Dataset& dataset, RowScan& scan, const std::optional<MemoryBudgets>& budgets, bool by_line,
                 const ProgressRange& progress);

/// The same for a ShardedTable with the columns of the dataset's files: each rank takes the points of its own
/// rows. `known_colors` are the colours' columns, if they have been settled before.
void take_sharded_points(Dataset& dataset, const ShardedTable& table,
                         const std::optional<std::vector<std::size_t>>& known_colors,
                         const std::optional<MemoryBudgets>& budgets, bool by_line,
                         const ProgressRange& progress);

}  // namespace nearglow
