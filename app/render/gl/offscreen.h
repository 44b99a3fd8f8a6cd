#pragma once

#include <glad/gl.h>

#include "app/render/image.h"

namespace nearglow {

/// An OpenGL context that needs no display, current when it has been made. It is on an NVIDIA GPU if there
/// is one, and otherwise on whatever EGL offers, down to Mesa's software renderer.
class OffscreenContext {
 public:
  /// Throws an Error that says what to install.
  OffscreenContext();
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext();

  /// Gives it to the calling thread, or takes it away.
  void make_current() const;
  void release() const;

 private:
  bool try_display(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// Reads a framebuffer of the current context, from its left side and from above its `lowest_rows`.
Image read_pixels(GLuint framebuffer, glm::ivec2 size_px, int lowest_rows = 0);

}  // namespace nearglow
