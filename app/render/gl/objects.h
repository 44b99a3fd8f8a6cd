#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <utility>

/// Move-only owners of OpenGL objects. Their context must be current for as long as they live.
namespace nearglow {

template <PFNGLGENBUFFERSPROC& Create, PFNGLDELETEBUFFERSPROC& Delete>
class GlObject {
 public:
  GlObject() { Create(1, &id_); }
  GlObject(GlObject&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~GlObject() { Delete(1, &id_); }

  GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using GlBuffer = GlObject<glGenBuffers, glDeleteBuffers>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

/// A texture that can be drawn to.
class GlTarget {
 public:
  /// Throws an Error if the driver cannot make one so large.
  GlTarget(glm::ivec2 size_px, GLenum format, bool with_depth = false);

  glm::ivec2 size_px() const { return size_px_; }
  GLuint framebuffer() const { return framebuffer_.id(); }
  GLuint texture() const { return texture_.id(); }

 private:
  glm::ivec2 size_px_;
  GlTexture texture_;
  GlTexture depth_;
  GlFramebuffer framebuffer_;
};

/// Points a vertex attribute of the bound vertex array at a member of the bound buffer's items.
void set_attribute(GLuint location, GLint components, GLenum type, std::size_t item_bytes,
                   std::size_t offset);

/// Throws an Error that names `what` if OpenGL has recorded a failure.
void check_gl(std::string_view what);

/// The current context's renderer, as in "NVIDIA H200/PCIe/SSE2".
std::string gl_renderer();

/// A linked pair of shaders from shaders/.
class GlProgram {
 public:
  /// Takes file names, such as "glow.vert". Throws an Error with the compiler's log.
  GlProgram(std::string_view vertex, std::string_view fragment);
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }

  /// These set a uniform of the program in use, which must be this one.
  void set(const char* name, int value) const { glUniform1i(glGetUniformLocation(id_, name), value); }
  void set(const char* name, float value) const { glUniform1f(glGetUniformLocation(id_, name), value); }
  void set(const char* name, glm::vec2 value) const {
    glUniform2f(glGetUniformLocation(id_, name), value.x, value.y);
  }
  void set(const char* name, glm::vec3 value) const {
    glUniform3f(glGetUniformLocation(id_, name), value.x, value.y, value.z);
  }
  void set_texture(const char* name, int unit, GLenum kind, GLuint texture) const;

 private:
  GLuint id_ = glCreateProgram();
};

}  // namespace nearglow
