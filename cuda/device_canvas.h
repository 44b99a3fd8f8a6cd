#pragma once

#include <functional>
#include <utility>

#include "core/pass.h"
#include "cuda/memory.h"

namespace nearglow {

/// Lets kernels draw to any canvas. One in host memory is filled through a staging buffer.
class DeviceCanvas {
 public:
  explicit DeviceCanvas(const Device& device) : device_(device) {}

  /// Calls `draw` with a canvas of `bytes` in device memory.
  void fill(Drawing drawing, std::size_t bytes, const std::function<void(const Drawing&)>& draw) {
    if (drawing.canvas.memory == Memory::device) return draw(drawing);
    const Canvas host =
        std::exchange(drawing.canvas, {staging_.at_least(bytes, "the picture"), Memory::device});
    draw(drawing);
    if (bytes > 0) device_.copy(host.data, drawing.canvas.data, bytes);
  }

 private:
  const Device& device_;
  GrowingDeviceArray staging_;
};

}  // namespace nearglow
