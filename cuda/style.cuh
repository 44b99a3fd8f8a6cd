#pragma once

#include "cuda/tiles.cuh"

namespace nearglow {

/// Writes the colour of each slot, and waits for that. The style's arrays are in host memory.
void style_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index, Style style,
                     PackedColor* colors);

}  // namespace nearglow
