#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "cuda/check.h"

/// Move-only owners of the memory that kernels use.
namespace nearglow {

struct FreeDeviceMemory {
  void operator()(void* memory) const { warn_if_failed(cudaFree(memory), "cudaFree"); }
};

struct FreePinnedMemory {
  void operator()(void* memory) const { warn_if_failed(cudaFreeHost(memory), "cudaFreeHost"); }
};

template <class Item>
using DeviceArray = std::unique_ptr<Item, FreeDeviceMemory>;

/// Host memory that kernels can read and write in place.
template <class Item>
using PinnedArray = std::unique_ptr<Item, FreePinnedMemory>;

/// Throws OutOfMemory, with `what` and its size, if there is no room.
DeviceArray<std::byte> allocate_device_bytes(std::uint64_t count, std::size_t item_bytes,
                                             std::string_view what);

template <class Item>
DeviceArray<Item> allocate_device(std::uint64_t count, std::string_view what) {
  return DeviceArray<Item>(
      reinterpret_cast<Item*>(allocate_device_bytes(count, sizeof(Item), what).release()));
}

/// Device memory that is kept from call to call, and replaced when more is wanted.
class GrowingDeviceArray {
 public:
  /// What it held is lost if it grows.
  void* at_least(std::size_t bytes, std::string_view what);

 private:
  DeviceArray<std::byte> memory_;
  std::size_t bytes_ = 0;
};

std::uint64_t free_device_bytes();

template <class Item>
PinnedArray<Item> allocate_pinned(std::size_t count) {
  void* items = nullptr;
  NEARGLOW_CHECK(cudaHostAlloc(&items, count * sizeof(Item), cudaHostAllocMapped));
  return PinnedArray<Item>(static_cast<Item*>(items));
}

}  // namespace nearglow
