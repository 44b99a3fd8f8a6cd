#pragma once

#include "cuda/tiles.cuh"

namespace nearglow {

/// As PointSet::select. The lasso's arrays are in host memory.
RowSet select_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index, Lasso lasso);

}  // namespace nearglow
