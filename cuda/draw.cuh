#pragma once

#include "cuda/accumulators.cuh"
#include "cuda/tiles.cuh"

namespace nearglow {

/// Starts drawing still points to a canvas in device memory. `colors` may be null.
void draw_on_device(Launcher& launcher, const Positions& positions, const PackedColor* colors,
                    const TileIndex& index, AccumulateMode mode, DeviceAccumulators& accumulators,
                    const Drawing& drawing);

}  // namespace nearglow
