#include "cuda/device.h"

#include <fmt/core.h>

#include "core/error.h"

namespace nearglow {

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

Device::Device() {
  require_a_device();
  NEARGLOW_CHECK(cudaGetDevice(&ordinal_));
  cudaDeviceProp properties{};
  NEARGLOW_CHECK(cudaGetDeviceProperties(&properties, ordinal_));
  if (properties.major * 10 + properties.minor < 75) {
    throw Error(fmt::format("the {} has compute capability {}.{}, and nearglow needs 7.5 (Turing) or later",
                            properties.name, properties.major, properties.minor));
  }
  name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;

  cudaStream_t created = nullptr;
  NEARGLOW_CHECK(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
  stream_.reset(created);
  cudaEvent_t event = nullptr;
  NEARGLOW_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  event_.reset(event);
}

void Device::wait_for_stream(cudaStream_t other) const {
  NEARGLOW_CHECK(cudaEventRecord(event_.get(), other));
  NEARGLOW_CHECK(cudaStreamWaitEvent(stream(), event_.get()));
}

void Device::copy(void* to, const void* from, std::size_t bytes) const {
  NEARGLOW_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  finish();
}

}  // namespace nearglow
