#pragma once

#include "core/engine.h"
#include "cuda/launcher.cuh"
#include "cuda/tiles.cuh"

namespace nearglow {

// Passes between the order that points lie in on the device and the order of their rows. Each waits for its
// work.

/// Writes the paint of each slot. The styling's arrays are in host memory.
void style_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                     const Style& style, PackedColor* colors);

/// As PointSet::enclosed_by.
RowSet enclose_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                         const Lasso& lasso);

/// As PointSet::snapshot.
PointArray snapshot_of_device(Launcher& launcher, const Positions& positions, const TileIndex& index);

/// Puts one paint for each slot back into the order of the rows.
void unsort_colors(Launcher& launcher, const TileIndex& index, PackedColor* colors);

}  // namespace nearglow
