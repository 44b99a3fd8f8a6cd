#pragma once

#include "core/engine.h"

namespace nearglow {

/// Some consecutive points, starting on a tile's boundary.
struct Run {
  Positions positions;
  const Paint* colors = nullptr;  ///< Null, or one for each.
  const void* boxes = nullptr;    ///< Null, or a Box for each tile.
};

/// Adds the drawing's portion of a run to one of a Splatter's images, on the calling thread.
void splat_rows(const Run& run, const Drawing& drawing, Ink ink, void* tallies);

}  // namespace nearglow
