#pragma once

#include "core/buffer.h"
#include "core/progress_range.h"
#include "core/row_set.h"

namespace nearglow {

/// Rows in the order of a Hilbert curve. Equal points stay in the order of their rows.
struct CurveOrder {
  Buffer<std::uint64_t> items;  ///< The rows are the low halves.
  unsigned placed = 0;          ///< The rest, which have no position or are not kept, come last.

  std::uint32_t row_at(Row slot) const { return static_cast<std::uint32_t>(items[slot]); }
};

/// `kept` is null for all rows. Throws OutOfMemory.
CurveOrder sort_along_curve(const Positions& positions, const RowSet* kept, const ProgressRange& progress);

}  // namespace nearglow
