#include "app/render/gl/objects.h"

#include <fmt/core.h>

#include "core/error.h"

namespace nearglow {

GlTarget::GlTarget(glm::ivec2 size_px, GLenum format, bool with_depth) : size_px_(size_px) {
  const std::string what = fmt::format("a picture of {}x{} pixels", size_px.x, size_px.y);
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (size_px.x > largest || size_px.y > largest) {
    throw Error(fmt::format("{} is too large: this OpenGL allows {} a side", what, largest));
  }
  glBindTexture(GL_TEXTURE_2D, texture());
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size_px.x, size_px.y, 0, GL_RGBA, GL_FLOAT,
               nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(), 0);
  if (with_depth) {
    glBindTexture(GL_TEXTURE_2D, depth_.id());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, size_px.x, size_px.y, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_.id(), 0);
  }
  check_gl(what);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw Error("OpenGL cannot draw to " + what);
}

void set_attribute(GLuint location, GLint components, GLenum type, std::size_t item_bytes,
                   std::size_t offset) {
  const auto* start =
      reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr): OpenGL's way.
  const auto stride = static_cast<GLsizei>(item_bytes);
  glEnableVertexAttribArray(location);
  if (type == GL_FLOAT) {
    glVertexAttribPointer(location, components, type, GL_FALSE, stride, start);
  } else {
    glVertexAttribIPointer(location, components, type, stride, start);
  }
}

void check_gl(std::string_view what) {
  const GLenum error = glGetError();
  // A failure causes others, which a caller who recovers must not meet. There is one flag for each kind.
  for (int kind = 0; error != GL_NO_ERROR && kind < 8; ++kind) {
    glGetError();
  }
  if (error == GL_OUT_OF_MEMORY) throw OutOfMemory(fmt::format("OpenGL has no room for {}", what));
  if (error != GL_NO_ERROR) throw Error(fmt::format("OpenGL refused {} (error {:#x})", what, error));
}

std::string gl_renderer() {
  return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace nearglow
