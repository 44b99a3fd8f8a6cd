#include "cuda/memory.h"

#include "core/buffer.h"

namespace nearglow {

DeviceArray<std::byte> allocate_device_bytes(std::uint64_t count, std::size_t item_bytes,
                                             std::string_view what) {
  void* memory = nullptr;
  const cudaError_t status =
      count > PTRDIFF_MAX / item_bytes ? cudaErrorMemoryAllocation : cudaMalloc(&memory, count * item_bytes);
  if (status == cudaErrorMemoryAllocation) {
    forget_cuda_error();

    refuse_memory(what, static_cast<double>(count) * static_cast<double>(item_bytes), "GPU memory",
                  free_device_bytes());
  }
  check_cuda(status, "cudaMalloc", __FILE__, __LINE__);
  return DeviceArray<std::byte>(static_cast<std::byte*>(memory));
}

void* GrowingDeviceArray::at_least(std::size_t bytes, std::string_view what) {
  if (bytes > bytes_) {
    memory_.reset();
    bytes_ = 0;
    memory_ = allocate_device_bytes(bytes, 1, what);
    bytes_ = bytes;
  }
  return memory_.get();
}

std::uint64_t free_device_bytes() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  NEARGLOW_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return free_bytes;
}

}  // namespace nearglow
