#pragma once

#include <array>
#include <memory>

#include "core/engine.h"

namespace nearglow {

/// How the kernels divide their work. No choice changes a result; the defaults are the fastest measured.
struct CudaTuning {
  /// The scan's compiled unroll factors: how many Packs (vector loads) each thread keeps in flight.
  static constexpr std::array<int, 4> widths{1, 2, 4, 8};

  int width = 0;  ///< One of `widths`, or 0 to choose by the number of points.
  unsigned block_threads = 512;
  unsigned most_blocks = 0;   ///< The largest grid, or 0 to choose by the size of the GPU.
  Row chunk_rows = 1U << 30;  ///< The most rows for one launch, at most 2^31.

  /// For drawing points that are in no spatial order.
  Row least_binned_rows_per_pixel = 8;
  std::size_t most_bin_bytes = 800 << 20;
};

/// Limits the GPU memory that all engines of this process allocate from now on.
void set_gpu_budget(std::uint64_t bytes);

/// Has later engines take this GPU, counting round if there are fewer, in place of the current one.
void choose_gpu(int number);

/// Creates the engine on the current CUDA device. Throws an Error with the reason if none is usable.
std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& tuning = {});

}  // namespace nearglow
