#pragma once

#include "core/pass.h"
#include "scenes/scene.h"

/// Plain loops over the per-point functions, which the compiler vectorises for each instruction set. Each
/// runs on the calling thread.
namespace nearglow {

/// Writes the interleaved positions of as many rows from `first` on as `paints` holds, and a painted scene's
/// colours. `traces` is a flame's, from the same row on.
void place_rows(const Scene& scene, Row first, float* coordinates, FlameState* states,
                std::span<PackedColor> colors);

/// Writes only the colours.
void color_rows(const Scene& scene, Row first, const FlameState* states, std::span<PackedColor> colors);

/// Writes one sprite for each of `positions`. `paints` is null, or has one for each.
void project_rows(const Positions& positions, const PackedColor* colors, const Drawing& drawing,
                  Sprite* sprites);

}  // namespace nearglow
