#pragma once

#include <array>
#include <memory>

#include "core/engine.h"

namespace nearglow {

/// How the kernels divide their work. No choice changes a result; the defaults are the fastest measured.
struct CudaTuning {
  /// The unrolled widths that the scan is compiled for: how many packs a thread loads before it uses any.
  static constexpr std::array<int, 4> widths{1, 2, 4, 8};

  int width = 0;  ///< One of `widths`, or 0 to choose by the number of points.
  unsigned block_threads = 512;
  unsigned most_blocks = 0;   ///< The largest grid, or 0 to choose by the size of the GPU.
  Row chunk_rows = 1U << 30;  ///< The most rows for one launch, at most 2^31.
};

/// The engine on the current CUDA device. Throws an Error that says why if there is none to be had.
std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& tuning = {});

/// The ordinal of the GPU whose memory this is. Throws a UsageError if it is none's.
int gpu_holding(const void* pointer);

/// Makes a GPU, if one is given, the calling thread's current one for as long as it lives.
class CurrentGpu {
 public:
  explicit CurrentGpu(std::optional<int> ordinal);
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu();  // NOLINT(performance-trivially-destructible): only in a build without CUDA.

 private:
  std::optional<int> before_;
};

}  // namespace nearglow
