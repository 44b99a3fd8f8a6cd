#include "cuda/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/progress_range.h"
#include "cuda/cuda_engine.h"

namespace nearglow {
namespace {

std::optional<int> chosen_gpu;

}  // namespace

void choose_gpu(int number) {
  chosen_gpu = number;
}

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
  if (chosen_gpu) {
    int devices = 0;
    NEARGLOW_CHECK(cudaGetDeviceCount(&devices));
    NEARGLOW_CHECK(cudaSetDevice(*chosen_gpu % devices));
  }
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

void Device::upload(void* to, const void* from, std::size_t bytes) const {
  constexpr std::size_t part_bytes = 16 << 20;
  constexpr std::size_t task_bytes = 256 << 10;
  if (bytes >= part_bytes / 2 && !staging_) {
    void* pinned = nullptr;
    if (cudaHostAlloc(&pinned, 2 * part_bytes, cudaHostAllocDefault) != cudaSuccess) forget_cuda_error();
    staging_.reset(static_cast<std::byte*>(pinned));
  }
  if (bytes < part_bytes / 2 || !staging_) return copy(to, from, bytes);

  Progress unwatched;
  for (std::size_t done = 0; done < bytes; done += part_bytes) {
    std::byte* stage = staging_.get() + done % (2 * part_bytes);
    const std::size_t count = std::min(part_bytes, bytes - done);
    in_parallel(count, task_bytes, ProgressRange(unwatched), [&](std::size_t begin, std::size_t end) {
      std::memcpy(stage + begin, static_cast<const std::byte*>(from) + done + begin, end - begin);
    });
    finish();  // The other buffer is then free for the next part.
    NEARGLOW_CHECK(
        cudaMemcpyAsync(static_cast<std::byte*>(to) + done, stage, count, cudaMemcpyHostToDevice, stream()));
  }
  finish();
}

}  // namespace nearglow
