#pragma once

#include "io/load.h"
#include "io/row_scan.h"

namespace nearglow {

/// Fills in all of a dataset that follows from its axes: an array or packed tiles, the colours, the bounds
/// and the coordinate system. The scan's table has the columns of the dataset's files. Throws an Error if no
/// row has a position. `by_line` is set while a file is opened, when flags can choose other axes.
void take_points(Dataset& dataset, RowScan& scan, const std::optional<MemoryBudgets>& budgets, bool by_line,
                 const ProgressRange& progress);

}  // namespace nearglow
