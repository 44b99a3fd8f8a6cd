#pragma once

#include <numeric>
#include <vector>

#include "bench/report.h"
#include "core/engine.h"
#include "io/load.h"

namespace nearglow::bench {

/// The functions below with cuda or gpu in their names are defined only if this is true.
inline constexpr bool has_cuda = NEARGLOW_HAS_CUDA != 0;
inline constexpr bool has_arrow = NEARGLOW_HAS_ARROW != 0;

struct Options {
  std::vector<Row> counts;          ///< If not empty, overrides each benchmark's default point counts.
  std::vector<std::string> scenes;  ///< If not empty, the only scenes whose frames are timed.
  bool headline_only = false;       ///< Leaves out 3D, float64 and a cold page cache.
  std::string file;                 ///< For `survey`, in place of a temporary one. It is written if need be.
  MemoryBudgets budgets;            ///< For `survey`.

  std::vector<Row> counts_or(const std::vector<Row>& usual) const { return counts.empty() ? usual : counts; }
};

/// Brute-force nearest-point search, compared with other implementations and with a plain read.
void cpu_argmin(Engine& engine, const Options& options, Report& report);
void cuda_argmin(Engine& engine, const Options& options, Report& report);

/// Searching and drawing still points through the BVH of tiles.
void cpu_tiles(Engine& engine, const Options& options, Report& report);
void cuda_tiles(Engine& engine, const Options& options, Report& report);

/// The window's 100 nearest and, on the CPU, a NeighbourIndex beside nanoflann.
void neighbours(Engine& engine, const Options& options, Report& report);

/// How a NeighbourIndex's time grows with ten times the points and places, on data that troubles indexes.
void awkward_neighbours(Engine& engine, const Options& options, Report& report);

void loading(Engine& engine, const Options& options, Report& report);

/// Reading one frame of a trajectory: text beside the same rows as CSV, and binary files beside a plain read.
void trajectories(Engine& engine, const Options& options, Report& report);

/// Writing every row of a file, compared with writing as many bytes and with Arrow.
void exports(Engine& engine, const Options& options, Report& report);

/// How time and memory grow with ten times the columns, or ten times the items of a filter.
void scaling(Engine& engine, Report& report);

/// Whole frames of the real viewer. This and questions() throw NoDisplay if they cannot open a window.
void frames(Backend backend, const Options& options, Report& report);

/// Playing binary files from the page cache, without OpenGL and in the real viewer.
void playback(Backend backend, const Options& options, Report& report);

/// A large LAS file in the real viewer: opening it, its memory, orbiting and picking.
void survey(Backend backend, const Options& options, Report& report);

/// Colouring, filtering and selecting in the real viewer.
void questions(Backend backend, const Options& options, Report& report);

/// The host's memory-bandwidth baseline: all threads sum the interleaved positions with the widest SIMD.
Contender threaded_read(const Positions& positions);

/// Times a plain read of interleaved positions in device memory.
Timing time_gpu_read(const Positions& positions);

/// Device-wide: includes other processes, and this program's CUDA and OpenGL contexts.
double gpu_bytes_in_use();

/// The sum of the per-pixel point counts of a 2D splat image.
inline Row points_in(const std::vector<Splat>& splats) {
  return std::accumulate(splats.begin(), splats.end(), Row{0},
                         [](Row sum, Splat splat) { return sum + amount_in(splat); });
}

}  // namespace nearglow::bench
