#include "cuda/device.h"

#include <fmt/core.h>

#include "core/error.h"

namespace nearglow {
namespace {

/// Puts the usual reasons why CUDA cannot start into words that say what to do.
void require_a_device() {
  int driver = 0;
  NEARGLOW_CHECK(cudaDriverGetVersion(&driver));
  if (driver == 0) throw Error("no NVIDIA driver is installed");

  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorNoDevice) throw Error("no NVIDIA GPU was found");
  if (status == cudaErrorInsufficientDriver) {
    throw Error(
        fmt::format("the NVIDIA driver supports CUDA {}.{}, and this build needs {}: update the driver",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  check_cuda(status, "cudaGetDeviceCount", __FILE__, __LINE__);
}

}  // namespace

Device::Device() {
  require_a_device();
  NEARGLOW_CHECK(cudaGetDevice(&ordinal_));
  cudaDeviceProp properties{};
  NEARGLOW_CHECK(cudaGetDeviceProperties(&properties, ordinal_));
  name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;

  cudaStream_t created = nullptr;
  NEARGLOW_CHECK(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
  stream_.reset(created);
}

void Device::copy(void* to, const void* from, std::size_t bytes) const {
  NEARGLOW_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  finish();
}

}  // namespace nearglow
