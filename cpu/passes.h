#pragma once

#include "scenes/scene_array.h"

/// Plain loops over the per-point functions, which the compiler vectorises for each instruction set. Each
/// runs on the calling thread.
namespace nearglow {

/// The same result as plain_scan, on the calling thread. Uses SIMD for interleaved positions.
Candidate vector_scan(const Positions& positions, const Metric& metric);

/// Writes each point's key, and returns the smallest. `positions` must be interleaved.
Key write_keys(const Positions& positions, const Metric& metric, Key* keys);

/// The instruction set in use, such as "AVX2".
std::string instruction_set_name();

/// Writes interleaved positions for `colors.size()` rows starting at `first`, and colours if the scene has
/// them. `states` is the per-point flame state for the same rows, and is unused by other scenes.
void compute_positions(const Scene& scene, Row first, float* coordinates, FlameState* states,
                       std::span<PackedColor> colors);

/// Writes only the colours.
void color_rows(const Scene& scene, Row first, const FlameState* states, std::span<PackedColor> colors);

/// Writes one sprite per point. `colors` is null, or has one entry per point.
void project_rows(const Positions& positions, const PackedColor* colors, const Drawing& drawing,
                  Sprite* sprites);

/// A contiguous range of points that starts on a tile boundary.
struct PointRange {
  Positions positions;
  const PackedColor* colors = nullptr;  ///< Null, or one for each.
  const void* boxes = nullptr;          ///< Null, or a Box for each tile.
};

/// Accumulates the drawing's LOD slice of `run` into one of a Splatter's images, on the calling thread.
void splat_rows(const PointRange& run, const Drawing& drawing, AccumulateMode mode, void* accumulators);

inline constexpr std::size_t resolve_run_pixels = 256;

/// Merges pixels [first, first + count) of the per-thread images into the drawing's canvas. `count` is at
/// most resolve_run_pixels.
void resolve_run(std::span<const Buffer<std::byte>> images, AccumulateMode mode, std::size_t first,
                 std::size_t count, const Drawing& drawing);

/// Raises each of `count` splats to that of its accumulator, which belongs to layer `plane`.
void resolve_sums(const void* sums, AccumulateMode mode, unsigned plane, std::size_t count, Splat* splats);

/// Fills `coordinates` with the positions of the primes from row `first` on. Each thread sieves whole
/// segments.
void sieve_on_threads(PrimeIndex& index, Row first, std::span<float> coordinates);

}  // namespace nearglow
