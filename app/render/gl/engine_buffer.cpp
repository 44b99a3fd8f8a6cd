#include "app/render/gl/engine_buffer.h"

#include <fmt/core.h>

#include "core/buffer.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// An empty buffer cannot be mapped.
GLsizeiptr mappable(std::size_t bytes) {
  return static_cast<GLsizeiptr>(std::max<std::size_t>(bytes, 1));
}

}  // namespace

EngineBuffer::EngineBuffer(Engine& engine, std::size_t bytes, const std::string& what, bool allow_interop)
    : bytes_(bytes) {
  // Drivers overcommit host memory, and the process would be killed on touching it.
  require_host_memory(bytes_, 1, what);
  glBindBuffer(GL_ARRAY_BUFFER, id());
  glBufferData(GL_ARRAY_BUFFER, mappable(bytes_), nullptr, GL_STREAM_DRAW);
  check_gl(fmt::format("{} ({})", what, format_bytes(static_cast<double>(bytes_))));

  if (allow_interop) try_sharing([&] { shared_ = engine.share(id()); });
}

void EngineBuffer::fill(const std::function<void(Canvas)>& draw) {
  Canvas canvas;
  if (shared_ && try_sharing([&] { canvas = shared_->map(); })) {
    draw(canvas);
    if (try_sharing([&] { shared_->unmap(); })) return;
  }
  fill_through_host(draw);
}

bool EngineBuffer::try_sharing(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    shared_.reset();
    why_not_shared_ = error.what();
    return false;
  }
}

void EngineBuffer::fill_through_host(const std::function<void(Canvas)>& draw) const {
  glBindBuffer(GL_ARRAY_BUFFER, id());
  void* memory =
      glMapBufferRange(GL_ARRAY_BUFFER, 0, mappable(bytes_), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  check_gl("access to its buffer");
  if (memory == nullptr) throw OutOfMemory("OpenGL has no room to map its buffer");
  draw({memory, Memory::host});
  glUnmapBuffer(GL_ARRAY_BUFFER);
}

}  // namespace nearglow
