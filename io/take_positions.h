#pragma once

#include <optional>
#include <span>

#include "core/bounds.h"
#include "core/point_array.h"
#include "core/table.h"
#include "io/stage.h"

namespace nearglow {

struct TablePositions {
  /// One for each row, in float32 if that loses nothing. A row with no position is NaN on every axis.
  PointArray points;
  Bounds bounds;
  std::optional<Row> first_without_position;
};

/// Reads the two or three columns `axes` of every row. Throws OutOfMemory or Cancelled.
TablePositions take_positions(const Table& table, std::span<const std::size_t> axes, const Stage& stage);

}  // namespace nearglow
