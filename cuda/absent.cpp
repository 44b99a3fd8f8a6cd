// Stands for the whole folder in a build without the CUDA Toolkit.

#include "core/error.h"
#include "cuda/cuda_engine.h"

namespace nearglow {

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& /*tuning*/) {
  throw Error("this build has no CUDA engine: install the CUDA Toolkit 12 or later and build again");
}

}  // namespace nearglow
