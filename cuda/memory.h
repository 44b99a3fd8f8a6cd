#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/buffer.h"
#include "core/style.h"
#include "cuda/device.h"

/// Move-only owners of the memory that kernels use.
namespace nearglow {

/// What the engines of this process may allocate in all, and what they have.
inline std::atomic<std::uint64_t> device_budget_bytes = UINT64_MAX;
inline std::atomic<std::uint64_t> device_used_bytes = 0;

struct FreeDeviceMemory {
  std::size_t bytes = 0;

  void operator()(void* memory) const {
    NEARGLOW_RELEASE(cudaFree(memory));
    device_used_bytes -= bytes;
  }
};

template <class Item>
using DeviceArray = std::unique_ptr<Item, FreeDeviceMemory>;

/// Mapped pinned host memory, which kernels can read and write directly.
template <class Item>
using PinnedArray = std::unique_ptr<Item, FreePinnedMemory>;

inline std::uint64_t room_in_device_budget() {
  const std::uint64_t budget = device_budget_bytes;
  return budget - std::min<std::uint64_t>(budget, device_used_bytes);
}

inline std::uint64_t free_device_bytes() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  NEARGLOW_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return std::min<std::uint64_t>(free_bytes, room_in_device_budget());
}

/// Throws OutOfMemory, with `what` and its size, if there is no room.
inline DeviceArray<std::byte> allocate_device_bytes(std::uint64_t count, std::size_t item_bytes,
                                                    std::string_view what) {
  void* memory = nullptr;
  const bool may_fit = count <= std::min<std::uint64_t>(PTRDIFF_MAX, room_in_device_budget()) / item_bytes;
  const cudaError_t status = may_fit ? cudaMalloc(&memory, count * item_bytes) : cudaErrorMemoryAllocation;
  if (status == cudaErrorMemoryAllocation) {
    forget_cuda_error();
    throw_out_of_memory(what, static_cast<double>(count) * static_cast<double>(item_bytes), "GPU memory",
                        free_device_bytes());
  }
  check_cuda(status, "cudaMalloc", __FILE__, __LINE__);
  device_used_bytes += count * item_bytes;
  return {static_cast<std::byte*>(memory), FreeDeviceMemory{count * item_bytes}};
}

template <class Item>
DeviceArray<Item> allocate_device(std::uint64_t count, std::string_view what) {
  DeviceArray<std::byte> bytes = allocate_device_bytes(count, sizeof(Item), what);
  return {reinterpret_cast<Item*>(bytes.release()), bytes.get_deleter()};
}

/// A pointer that GrowingDeviceArray::share_out sets, and the room that it needs.
template <class Item>
struct ArrayPart {
  Item*& pointer;
  std::size_t bytes;
};

template <class Item>
ArrayPart<Item> part(Item*& pointer, std::size_t count) {
  constexpr std::size_t alignment = 256;
  return {pointer, (count * sizeof(Item) + alignment - 1) / alignment * alignment};
}

/// A reusable device buffer that reallocates when it is too small.
class GrowingDeviceArray {
 public:
  /// Growing discards the contents.
  void* at_least(std::size_t bytes, std::string_view what) {
    if (bytes > bytes_) {
      memory_.reset();
      bytes_ = 0;
      memory_ = allocate_device_bytes(bytes, 1, what);
      bytes_ = bytes;
    }
    return memory_.get();
  }

  /// Makes room for several arrays at once.
  template <class... Items>
  void share_out(std::string_view what, ArrayPart<Items>... parts) {
    auto* next = static_cast<std::byte*>(at_least((parts.bytes + ...), what));
    ((parts.pointer = reinterpret_cast<Items*>(std::exchange(next, next + parts.bytes))), ...);
  }

  std::size_t bytes() const { return bytes_; }

 private:
  DeviceArray<std::byte> memory_;
  std::size_t bytes_ = 0;
};

template <class Item>
PinnedArray<Item> allocate_pinned(std::size_t count) {
  void* items = nullptr;
  NEARGLOW_CHECK(cudaHostAlloc(&items, count * sizeof(Item), cudaHostAllocMapped));
  return PinnedArray<Item>(static_cast<Item*>(items));
}

/// Owns device copies of host arrays.
class Uploads {
 public:
  /// `what` names the arrays in an OutOfMemory message.
  Uploads(const Device& device, std::string_view what) : device_(device), what_(what) {}

  template <class Item>
  std::span<Item> add(std::span<const Item> items) {
    if (items.empty()) return {};
    std::byte* copy = copies_.emplace_back(allocate_device_bytes(items.size(), sizeof(Item), what_)).get();
    device_.upload(copy, items.data(), items.size_bytes());
    return {reinterpret_cast<Item*>(copy), items.size()};
  }

  Style add(Style style) {
    style.palette = add(style.palette);
    style.codes = add(style.codes);
    style.colors = add(style.colors);
    style.kept = add(style.kept);
    style.selected = add(style.selected);
    style.matched = add(style.matched);
    return style;
  }

 private:
  const Device& device_;
  std::string_view what_;
  std::vector<DeviceArray<std::byte>> copies_;
};

}  // namespace nearglow
