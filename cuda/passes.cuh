#pragma once

#include "core/engine.h"
#include "cuda/launcher.cuh"

/// The passes that move, draw and fetch points. All pointers are ones that the device can use.
namespace nearglow {

/// Moves `count` interleaved points to their places in `scene`, and returns the best under `ranking`. Also
/// draws them, unless `sprites` is null.
Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, Row count,
                         const Distance<float>& ranking, const Projection& projection, Sprite* sprites);

/// Starts writing one sprite for each of `positions`. `colors` may be null.
void draw_on_device(Launcher& launcher, const Positions& positions, const Paint* colors,
                    const Drawing& drawing, Sprite* sprites);

/// Starts writing the position of each of `rows` to `points`.
void gather_on_device(Launcher& launcher, const Positions& positions, std::span<const Row> rows,
                      Point* points);

}  // namespace nearglow
