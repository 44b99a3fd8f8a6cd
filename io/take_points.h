#pragma once

#include "core/progress_range.h"
#include "io/load.h"

namespace nearglow {

/// How a table's points are to be taken.
struct PointsWanted {
  std::optional<MemoryBudgets> budgets;
  /// Set while a file is opened, when flags can choose other axes.
  bool by_line = false;
  /// The colours' columns, if they have been settled before.
  std::optional<std::vector<std::size_t>> known_colors;
  /// For a frame whose ids are to be read too: their column, or none if particles go by their rows.
  std::optional<std::size_t> id_column;
};

/// Fills in all of a dataset that follows from its axes: an array or packed tiles, the colours, the bounds,
/// the coordinate system, and the particles of a frame that has none yet. `table` has the columns of the
/// dataset's files. If it is sharded, each rank takes the points of its own rows, and there is no preview.
/// Throws an Error if no row has a position.
void take_points(Dataset& dataset, const Table& table, const PointsWanted& wanted, Preview* preview,
                 const ProgressRange& progress);

}  // namespace nearglow
