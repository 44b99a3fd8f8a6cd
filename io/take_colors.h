#pragma once

#include <span>

#include "core/buffer.h"
#include "core/paint.h"
#include "core/table.h"
#include "io/stage.h"

namespace nearglow {

/// Each row's own colour, grey where it is missing. Empty if the table has no colours or all are black.
/// Throws OutOfMemory or Cancelled.
Buffer<Paint> take_colors(const Table& table, std::span<const std::size_t> axes, const Stage& stage);

}  // namespace nearglow
