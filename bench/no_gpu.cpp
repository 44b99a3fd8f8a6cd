// Stands for the CUDA benchmarks in a build without the toolkit, where no CUDA engine exists to call them.

#include "bench/benchmarks.h"
#include "bench/gpu.h"

namespace nearglow::bench {
namespace {

[[noreturn]] void refuse() {
  throw std::logic_error("this build has no CUDA");
}

}  // namespace

double gpu_bytes_in_use() {
  refuse();
}
Timing time_gpu_read(const Positions& /*positions*/) {
  refuse();
}
void cuda_argmin(Engine& /*engine*/, const Options& /*options*/, Report& /*report*/) {
  refuse();
}
void cuda_tiles(Engine& /*engine*/, const Options& /*options*/, Report& /*report*/) {
  refuse();
}

}  // namespace nearglow::bench
