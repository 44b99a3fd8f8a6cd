#pragma once

#include "scenes/scene_array.h"

/// Plain loops over the per-point functions, which the compiler vectorises for each instruction set. Each
/// runs on the calling thread.
namespace nearglow {

/// What plain_scan gives, on the calling thread. It uses vector instructions for interleaved positions.
Candidate vector_scan(const Positions& positions, const Metric& metric);

/// Writes the key of each of some interleaved positions, and returns the smallest.
Key write_keys(const Positions& positions, const Metric& metric, Key* keys);

/// The instruction set in use, such as "AVX2".
std::string instruction_set_name();

/// Writes the interleaved positions of as many rows from `first` on as `paints` holds, and a painted scene's
/// colours. `traces` is a flame's, from the same row on.
void place_rows(const Scene& scene, Row first, float* coordinates, FlameState* states,
                std::span<PackedColor> colors);

/// Writes only the colours.
void color_rows(const Scene& scene, Row first, const FlameState* states, std::span<PackedColor> colors);

/// Writes one sprite for each of `positions`. `paints` is null, or has one for each.
void project_rows(const Positions& positions, const PackedColor* colors, const Drawing& drawing,
                  Sprite* sprites);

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

/// Writes the positions of as many primes as there is room for. Each thread takes whole segments.
void sieve_on_threads(PrimeIndex& index, std::span<float> coordinates);

}  // namespace nearglow
