#pragma once

#include "core/engine.h"
#include "dataset/table.h"

namespace nearglow {

/// `table` with two more columns: the distance from each row's position to the nearest of `others`, and that
/// point's row. Both are missing for a row with no position. The positions are in host memory.
std::shared_ptr<const Table> with_distances(std::shared_ptr<const Table> table, const Positions& positions,
                                            const Positions& others, Engine& engine,
                                            const ProgressRange& progress);

}  // namespace nearglow
