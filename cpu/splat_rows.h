#pragma once

#include "core/buffer.h"
#include "core/engine.h"

namespace nearglow {

/// Some consecutive points, starting on a tile's boundary.
struct Run {
  Positions positions;
  const PackedColor* colors = nullptr;  ///< Null, or one for each.
  const void* boxes = nullptr;          ///< Null, or a Box for each tile.
};

/// Adds the drawing's portion of a run to one of a Splatter's images, on the calling thread.
void splat_rows(const Run& run, const Drawing& drawing, AccumulateMode mode, void* accumulators);

inline constexpr std::size_t resolve_run_pixels = 256;

/// Merges `count` pixels of the images, at most resolve_run_pixels from `first` on, and writes them to the
/// drawing's canvas.
void resolve_run(std::span<const Buffer<std::byte>> images, AccumulateMode mode, std::size_t first,
                 std::size_t count, const Drawing& drawing);

}  // namespace nearglow
