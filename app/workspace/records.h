#pragma once

#include "app/workspace/cloud.h"
#include "core/row_set.h"
#include "dataset/table.h"

namespace nearglow {

/// A file's table, or one made of where other points are now. Throws OutOfMemory.
Records records_of(const Cloud& cloud);

/// The extra column of points with no file, with no copy of their positions. Its other columns must not be
/// read.
std::shared_ptr<const Table> extra_table_of(const Cloud& cloud);

/// The rows that have a position. In GPU memory that another program owns, all count as having one.
RowSet placed_rows(const Cloud& cloud);

}  // namespace nearglow
