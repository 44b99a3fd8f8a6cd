#pragma once

#include <span>
#include <vector>

#include "cuda/device.h"
#include "cuda/memory.h"

namespace nearglow {

/// Owns device copies of host arrays.
class Uploads {
 public:
  /// `what` names the arrays if there is no room for one.
  Uploads(const Device& device, std::string_view what) : device_(device), what_(what) {}

  template <class Item>
  std::span<Item> add(std::span<const Item> items) {
    if (items.empty()) return {};
    std::byte* copy = copies_.emplace_back(allocate_device_bytes(items.size(), sizeof(Item), what_)).get();
    device_.copy(copy, items.data(), items.size_bytes());
    return {reinterpret_cast<Item*>(copy), items.size()};
  }

 private:
  const Device& device_;
  std::string_view what_;
  std::vector<DeviceArray<std::byte>> copies_;
};

}  // namespace nearglow
