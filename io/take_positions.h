#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/bounds.h"
#include "core/point_array.h"
#include "core/progress_range.h"
#include "dataset/table.h"

namespace nearglow {

struct TablePositions {
  /// One for each row, in float32 if that loses nothing. A row with no position is NaN on every axis.
  PointArray points;
  Bounds bounds;
  std::optional<Row> first_without_position;
};

/// Extra work on the rows [begin, end), done while they are in the cache.
using RowsVisitor = std::function<void(Row, Row)>;

/// Reads the two or three columns `axes` of every row. Throws OutOfMemory or Cancelled.
/// Many threads call `visit`, if it is given, until every row has been visited once or twice.
TablePositions take_positions(const Table& table, std::span<const std::size_t> axes,
                              const ProgressRange& progress, const RowsVisitor& visit = {});

/// As Table::read_numbers for two or three axes, by the fastest way that the table has.
void read_coordinates(const Table& table, std::span<const std::size_t> axes, Row first,
                      std::span<double> out);

}  // namespace nearglow
