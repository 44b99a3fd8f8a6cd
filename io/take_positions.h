#pragma once

#include <optional>
#include <span>

#include "core/bounds.h"
#include "core/point_array.h"
#include "core/progress_range.h"
#include "io/row_scan.h"

namespace nearglow {

struct TablePositions {
  /// One for each row, in float32 if that loses nothing. A row with no position is NaN on every axis.
  PointArray points;
  Bounds bounds;
  std::optional<Row> first_without_position;
};

/// Reads the two or three axes of every row, and its colour if `colors` has room for that. Throws OutOfMemory
/// or Cancelled.
TablePositions take_positions(RowScan& scan, std::span<PackedColor> colors, const ProgressRange& progress);

/// The same, but the array has no rows, and only says which number type would hold them.
TablePositions measure_positions(RowScan& scan, const ProgressRange& progress);

/// As Table::read_numbers for two or three axes, by the fastest way that the table has.
void read_coordinates(const Table& table, std::span<const std::size_t> axes, Row first,
                      std::span<double> out);

}  // namespace nearglow
