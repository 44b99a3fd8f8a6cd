#pragma once

#include <memory>
#include <string>

#include "cuda/check.h"

namespace nearglow {

class SharedBuffer;

/// Turns the common CUDA start-up failures into actionable errors.
void require_a_device();

struct FreePinnedMemory {
  void operator()(void* memory) const { NEARGLOW_RELEASE(cudaFreeHost(memory)); }
};

/// The GPU in use, and the one stream that all work goes to.
class Device {
 public:
  /// Takes the current context, or else the current device. Throws an Error that says why, if there is none.
  Device();

  const std::string& name() const { return name_; }
  int multiprocessors() const { return multiprocessors_; }
  cudaStream_t stream() const { return stream_.get(); }

  /// Waits until all work is done.
  void finish() const { NEARGLOW_CHECK(cudaStreamSynchronize(stream())); }

  /// Makes later work wait for everything now queued on `other`.
  void wait_for_stream(cudaStream_t other) const;

  /// Zeroes device memory asynchronously.
  void clear(void* memory, std::size_t bytes) const {
    NEARGLOW_CHECK(cudaMemsetAsync(memory, 0, bytes, stream()));
  }

  /// A blocking copy between any two memory spaces, ordered after earlier work on the stream.
  void copy(void* to, const void* from, std::size_t bytes) const;

  /// The same from pageable host memory. The driver would stage that on one thread, at a fraction of the
  /// bus's speed, so here all threads fill one pinned buffer while the other crosses the bus.
  void upload(void* to, const void* from, std::size_t bytes) const;

  /// Registers a buffer of the current OpenGL context with CUDA. Throws an Error that says why it cannot.
  std::unique_ptr<SharedBuffer> share_with_opengl(unsigned gl_buffer) const;

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { NEARGLOW_RELEASE(cudaStreamDestroy(stream)); }
    void operator()(cudaEvent_t event) const { NEARGLOW_RELEASE(cudaEventDestroy(event)); }
  };

  int ordinal_ = 0;
  int multiprocessors_ = 0;
  std::string name_;
  std::unique_ptr<CUstream_st, Destroy> stream_;
  std::unique_ptr<CUevent_st, Destroy> event_;
  mutable std::unique_ptr<std::byte, FreePinnedMemory> staging_;  ///< Null until a large upload.
};

}  // namespace nearglow
