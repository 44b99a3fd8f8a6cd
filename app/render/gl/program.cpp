#include "app/render/gl/objects.h"

#include <fmt/core.h>

#include <array>

#include "assets/assets.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Shaders and programs report their state through functions of the same form.
void require_built(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log,
                   std::string_view name) {
  GLint built = GL_FALSE;
  get(object, status, &built);
  if (built == GL_TRUE) return;
  std::array<char, 1024> log{};
  get_log(object, log.size(), nullptr, log.data());
  throw Error(fmt::format("OpenGL could not build the shader {}: {}", name, printable(log.data())));
}

void attach(GLuint program, GLenum stage, std::string_view name) {
  const std::string source = fmt::format("#version 330 core\n{}\n{}\n{}\n#line 1\n{}",
                                         asset("shaders/common.glsl"), asset("shaders/picture.glsl"),
                                         asset("shaders/tone.glsl"), asset(fmt::format("shaders/{}", name)));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on until the program goes.
  require_built(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, name);
}

}  // namespace

GlProgram::GlProgram(std::string_view vertex, std::string_view fragment) {
  attach(id_, GL_VERTEX_SHADER, vertex);
  attach(id_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(id_);
  require_built(id_, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, fragment);
}

void GlProgram::set_texture(const char* name, int unit, GLenum kind, GLuint texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(kind, texture);
  glActiveTexture(GL_TEXTURE0);
  set(name, unit);
}

}  // namespace nearglow
