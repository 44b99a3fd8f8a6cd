#pragma once

#include "cuda/accumulators.cuh"

namespace nearglow {

/// As PointSet::move, for `count` interleaved points and a canvas in device memory.
Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, FlameState* states,
                         Row count, const std::optional<Metric>& metric, DeviceAccumulators& accumulators,
                         const std::optional<Drawing>& drawing);

/// Starts writing the colour of each of a painted scene's rows.
void color_on_device(Launcher& launcher, const Scene& scene, Row count, const FlameState* states,
                     PackedColor* colors);

}  // namespace nearglow
