#pragma once

#include "bench/report.h"

/// Measures of the GPU for benchmarks that run on either engine. Call them only if there is one.
namespace nearglow::bench {

/// By all of its users, this program's contexts among them.
double gpu_bytes_in_use();

/// A plain read of interleaved positions in device memory.
Timing time_gpu_read(const Positions& positions);

}  // namespace nearglow::bench
