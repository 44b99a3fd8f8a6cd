#pragma once

#include "io/row_scan.h"
#include "packed/packed_set.h"

namespace nearglow {

struct PackedPositions {
  std::shared_ptr<PackedSet> set;
  std::optional<Row> first_without_position;
  std::vector<std::size_t> color_columns;
};

/// Scans a table into packed tiles, or finds them in the cache. `identity` tells the table from every other,
/// or is empty. Throws Cancelled.
PackedPositions pack_positions(RowScan& scan, const std::string& identity, const PackingLimits& limits,
                               const ProgressRange& progress);

}  // namespace nearglow
