#pragma once

#include "cuda/accumulators.cuh"
#include "scenes/scene.h"

namespace nearglow {

/// As SceneArray::move, for `count` interleaved points and a canvas in device memory.
Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, FlameState* states,
                         Row count, const Pass& pass, DeviceAccumulators& accumulators);

/// Starts writing the colour of each of a painted scene's rows.
void color_on_device(Launcher& launcher, const Scene& scene, Row count, const FlameState* states,
                     PackedColor* colors);

}  // namespace nearglow
