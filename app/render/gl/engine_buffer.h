#pragma once

#include <functional>
#include <memory>
#include <string>

#include "app/render/gl/objects.h"
#include "core/engine.h"

namespace nearglow {

/// An OpenGL buffer that an engine fills: directly through CUDA interop, or else through host memory.
class EngineBuffer {
 public:
  /// `what` names the contents if there is no room for them, in which case this throws OutOfMemory.
  EngineBuffer(Engine& engine, std::size_t bytes, const std::string& what, bool allow_interop);

  GLuint id() const { return buffer_.id(); }
  std::size_t bytes() const { return bytes_; }

  /// Calls `draw` with the buffer's memory, whose old contents are gone. If sharing fails now, this and
  /// every later call go through the host.
  void fill(const std::function<void(Canvas)>& draw);

  bool is_shared() const { return shared_ != nullptr; }

  /// Why sharing failed, if it was tried.
  const std::string& why_not_shared() const { return why_not_shared_; }

 private:
  /// Runs one step of sharing, and gives sharing up if it throws.
  bool try_sharing(const std::function<void()>& step);
  void fill_through_host(const std::function<void(Canvas)>& draw) const;

  std::size_t bytes_;
  GlBuffer buffer_;
  std::unique_ptr<SharedBuffer> shared_;  // After the buffer, so that it goes first.
  std::string why_not_shared_;
};

}  // namespace nearglow
