#include "app/gl/point_layer.h"

#include <cmath>

#include "app/color_map.h"
#include "core/sprite.h"

namespace nearglow {

PointLayer::PointLayer() {
  const ColorMap colors = load_color_map("glacier");
  glBindTexture(GL_TEXTURE_1D, color_map_.id());
  glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB8, static_cast<GLsizei>(colors.size()), 0, GL_RGB, GL_FLOAT,
               colors.data());
  glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void PointLayer::begin_picture(const PointStyle& style) {
  if (!picture_ || style.screen_px != style_.screen_px || style.solid != style_.solid) {
    picture_ = GlTarget(style.screen_px, GL_RGBA32F, style.solid);
  }
  style_ = style;
  glBindFramebuffer(GL_FRAMEBUFFER, picture_->framebuffer());
}

void PointLayer::draw_sprites(GLuint sprites, Row count, const PointStyle& style) {
  begin_picture(style);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  // Some drivers drop a point whose centre is outside the viewport, so the viewport reaches past the edges.
  const int border_px = static_cast<int>(style.size_px) + 1;
  glViewport(-border_px, -border_px, style.screen_px.x + 2 * border_px, style.screen_px.y + 2 * border_px);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glEnable(style.solid ? GL_DEPTH_TEST : GL_BLEND);

  const GlProgram& program = style.solid ? solid_sprite_program_ : sprite_program_;
  program.use();
  program.set("screen_px", glm::vec2(style.screen_px));
  program.set("border_px", static_cast<float>(border_px));
  program.set("radius_px", style.size_px / 2);
  program.set("solid", style.solid);
  program.set_texture("color_map", 0, GL_TEXTURE_1D, color_map_.id());

  glBindVertexArray(sprite_layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, sprites);
  constexpr Row most_per_call = 1 << 26;  // OpenGL counts vertices in 31 bits.
  for (Row first = 0; first < count; first += most_per_call) {
    set_attribute(0, 3, GL_FLOAT, sizeof(Sprite), first * sizeof(Sprite));
    set_attribute(1, 1, GL_UNSIGNED_INT, sizeof(Sprite), first * sizeof(Sprite) + offsetof(Sprite, paint));
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(std::min(most_per_call, count - first)));
  }
  glDisable(GL_DEPTH_TEST);
}

void PointLayer::shade(const Shading& shading) const {
  glDisable(GL_BLEND);
  const GlProgram& program = style_.solid ? light_program_ : shade_program_;
  program.use();
  program.set_texture("picture", 0, GL_TEXTURE_2D, picture_.value().texture());
  program.set("resting_brightness", shading.resting_brightness);
  if (style_.solid) {
    program.set("strength", shading.lighting);
    program.set("perspective", shading.perspective);
    // Nearer neighbours would lie on the same flat disc.
    program.set("reach_px", std::max(1, static_cast<int>(std::lround(0.55F * style_.size_px))));
  } else {
    program.set("dense_cover", shading.dense_cover);
  }
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace nearglow
