#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace nearglow {

/// Throws OutOfMemory with a message like "`what` would take 80 GB of `kind`, and 20 GB is free".
[[noreturn]] void throw_out_of_memory(std::string_view what, double wanted_bytes, std::string_view kind,
                                      std::uint64_t free_bytes);

/// Throws OutOfMemory unless `count` items fit in the host memory that is free now.
void require_host_memory(std::uint64_t count, std::size_t item_bytes, std::string_view what);

/// Buffer's deleter, which also stores the allocation's size.
struct FreeHostMemory {
  std::size_t bytes = 0;
  void operator()(void* memory) const;
};
using HostMemory = std::unique_ptr<void, FreeHostMemory>;
HostMemory allocate_host(std::uint64_t count, std::size_t item_bytes, std::string_view what);

/// A move-only host array for per-point data. It checks free memory before allocating, and leaves the items
/// uninitialised so that the threads that fill it are the first to touch its pages.
template <class Item>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  Buffer() = default;
  /// `what` names the contents in the OutOfMemory that this may throw, as in "2,500,000 points".
  Buffer(std::uint64_t count, std::string_view what) : memory_(allocate_host(count, sizeof(Item), what)) {}

  std::size_t size() const { return memory_ ? memory_.get_deleter().bytes / sizeof(Item) : 0; }
  bool empty() const { return size() == 0; }

  Item* data() { return static_cast<Item*>(memory_.get()); }
  const Item* data() const { return static_cast<const Item*>(memory_.get()); }
  std::span<Item> span() { return {data(), size()}; }
  std::span<const Item> span() const { return {data(), size()}; }
  Item& operator[](std::size_t index) { return data()[index]; }
  const Item& operator[](std::size_t index) const { return data()[index]; }

 private:
  HostMemory memory_;
};

}  // namespace nearglow
