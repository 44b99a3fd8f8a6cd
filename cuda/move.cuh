#pragma once

#include "cuda/accumulators.cuh"

namespace nearglow {

/// As PointSet::move, for `count` interleaved points and a canvas in device memory.
Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, Trace* traces, Row count,
                         const std::optional<Ranking>& ranking, DeviceTallies& tallies,
                         const std::optional<Drawing>& drawing);

/// Starts writing the colour of each of a painted scene's rows.
void paint_on_device(Launcher& launcher, const Scene& scene, Row count, const Trace* traces, Paint* colors);

}  // namespace nearglow
