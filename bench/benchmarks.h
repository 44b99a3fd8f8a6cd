#pragma once

#include <vector>

#include "bench/report.h"
#include "core/engine.h"

namespace nearglow::bench {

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

/// Whole frames of the real viewer.
void frames(Backend backend, const Options& options, Report& report);

/// Colouring, filtering and selecting in the real viewer.
void questions(Backend backend, const Options& options, Report& report);

}  // namespace nearglow::bench
