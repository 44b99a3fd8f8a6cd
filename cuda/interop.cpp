#include <glad/gl.h>
// GLAD must come first, or this would bring in the system's OpenGL header.
#include <cuda_gl_interop.h>

#include <algorithm>
#include <array>

#include "core/engine.h"
#include "core/error.h"
#include "cuda/device.h"

namespace nearglow {
namespace {

class InteropBuffer final : public SharedBuffer {
 public:
  InteropBuffer(unsigned gl_buffer, cudaStream_t stream) : stream_(stream) {
    NEARGLOW_CHECK(
        cudaGraphicsGLRegisterBuffer(&resource_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard));
  }
  InteropBuffer(const InteropBuffer&) = delete;
  InteropBuffer& operator=(const InteropBuffer&) = delete;
  ~InteropBuffer() override {
    if (mapped_) NEARGLOW_RELEASE(cudaGraphicsUnmapResources(1, &resource_, stream_));
    NEARGLOW_RELEASE(cudaGraphicsUnregisterResource(resource_));
  }

  Canvas map() override {
    NEARGLOW_CHECK(cudaGraphicsMapResources(1, &resource_, stream_));
    mapped_ = true;
    // The address may differ after every map.
    void* data = nullptr;
    std::size_t bytes = 0;
    NEARGLOW_CHECK(cudaGraphicsResourceGetMappedPointer(&data, &bytes, resource_));
    return {data, Memory::device};
  }

  void unmap() override {
    mapped_ = false;
    NEARGLOW_CHECK(cudaGraphicsUnmapResources(1, &resource_, stream_));
  }

 private:
  cudaGraphicsResource_t resource_ = nullptr;
  cudaStream_t stream_;
  bool mapped_ = false;
};

bool draws_current_context(int ordinal) {
  std::array<int, 16> devices{};
  unsigned count = 0;
  if (cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) != cudaSuccess) {
    forget_cuda_error();
    return false;
  }
  return std::count(devices.begin(), devices.begin() + std::min<std::size_t>(count, devices.size()),
                    ordinal) > 0;
}

}  // namespace

std::unique_ptr<SharedBuffer> Device::share_with_opengl(unsigned gl_buffer) const {
  if (!draws_current_context(ordinal_)) throw Error("OpenGL is not running on the " + name_);
  return std::make_unique<InteropBuffer>(gl_buffer, stream());
}

}  // namespace nearglow
