#pragma once

#include <numeric>
#include <vector>

#include "bench/report.h"
#include "core/engine.h"

namespace nearglow::bench {

/// The functions named for CUDA or the GPU are defined only if this is true.
inline constexpr bool has_cuda = NEARGLOW_HAS_CUDA != 0;

struct Options {
  std::vector<Row> counts;     ///< Replaces each benchmark's own sizes.
  bool headline_only = false;  ///< Leaves out 3D and float64.

  std::vector<Row> counts_or(const std::vector<Row>& usual) const { return counts.empty() ? usual : counts; }
};

/// A whole scan for the nearest point, beside its peers and a plain read.
void cpu_argmin(Engine& engine, const Options& options, Report& report);
void cuda_argmin(Engine& engine, const Options& options, Report& report);

/// Searching and drawing still points that are sorted into tiles.
void cpu_tiles(Engine& engine, const Options& options, Report& report);
void cuda_tiles(Engine& engine, const Options& options, Report& report);

/// Reading files.
void loading(Engine& engine, const Options& options, Report& report);

/// Whole frames of the real viewer. This and questions() throw NoDisplay if they cannot open a window.
void frames(Backend backend, const Options& options, Report& report);

/// Colouring, filtering and selecting in the real viewer.
void questions(Backend backend, const Options& options, Report& report);

/// The ceiling for any pass over interleaved positions in host memory: all threads add up their words, with
/// the widest vectors there are.
Contender threaded_read(const Positions& positions);

/// Times a plain read of interleaved positions in device memory.
Timing time_gpu_read(const Positions& positions);

/// By all of the GPU's users, including this program's contexts.
double gpu_bytes_in_use();

/// How many points a 2D image counts.
inline Row points_in(const std::vector<Splat>& splats) {
  return std::accumulate(splats.begin(), splats.end(), Row{0},
                         [](Row sum, Splat splat) { return sum + amount_in(splat); });
}

}  // namespace nearglow::bench
