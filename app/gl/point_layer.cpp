#include "app/gl/point_layer.h"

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

void PointLayer::draw_sprites(GLuint sprites, Row count, float size_px, glm::ivec2 screen_px) {
  if (!sums_ || sums_->size_px() != screen_px) sums_ = GlTarget(screen_px, GL_RGBA32F);
  glBindFramebuffer(GL_FRAMEBUFFER, sums_->framebuffer());
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);

  // Some drivers drop a point whose centre is outside the viewport, so the viewport reaches past the edges.
  const int border_px = static_cast<int>(size_px) + 1;
  glViewport(-border_px, -border_px, screen_px.x + 2 * border_px, screen_px.y + 2 * border_px);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);

  sprite_program_.use();
  sprite_program_.set("screen_px", glm::vec2(screen_px));
  sprite_program_.set("border_px", static_cast<float>(border_px));
  sprite_program_.set("radius_px", size_px / 2);
  sprite_program_.set_texture("color_map", 0, GL_TEXTURE_1D, color_map_.id());

  glBindVertexArray(sprite_layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, sprites);
  constexpr Row most_per_call = 1 << 26;  // OpenGL counts vertices in 31 bits.
  for (Row first = 0; first < count; first += most_per_call) {
    set_attribute(0, 3, GL_FLOAT, sizeof(Sprite), first * sizeof(Sprite));
    set_attribute(1, 1, GL_UNSIGNED_INT, sizeof(Sprite), first * sizeof(Sprite) + offsetof(Sprite, paint));
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(std::min(most_per_call, count - first)));
  }
}

void PointLayer::shade(const Shading& shading) const {
  glDisable(GL_BLEND);
  shade_program_.use();
  shade_program_.set_texture("sums", 0, GL_TEXTURE_2D, sums_.value().texture());
  shade_program_.set("resting_brightness", shading.resting_brightness);
  shade_program_.set("dense_cover", shading.dense_cover);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace nearglow
