#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <string_view>

namespace nearglow {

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
  void set_texture(const char* name, int unit, GLenum kind, GLuint texture) const;

 private:
  GLuint id_ = glCreateProgram();
};

}  // namespace nearglow
