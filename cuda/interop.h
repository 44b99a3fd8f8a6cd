#pragma once

#include "core/engine.h"
#include "cuda/device.h"

namespace nearglow {

/// Registers a buffer of the current OpenGL context with CUDA. Throws an Error that says why it cannot.
std::unique_ptr<SharedBuffer> share_with_opengl(const Device& device, unsigned gl_buffer);

}  // namespace nearglow
