#include "app/render/gl/point_layer.h"

#include <cmath>
#include <glm/common.hpp>

#include "app/workspace/palette.h"
#include "core/error.h"
#include "core/sprite.h"

namespace nearglow {

PointLayer::PointLayer() {
  const Palette colors = palette_of("glacier");
  glBindTexture(GL_TEXTURE_1D, color_map_.id());
  glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB8, static_cast<GLsizei>(colors.size()), 0, GL_RGBA,
               GL_UNSIGNED_INT_8_8_8_8_REV, colors.data());
  glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void PointLayer::use(const GlProgram& program, bool reads_picture) const {
  program.use();
  program.set_texture("picture", 0, GL_TEXTURE_2D, reads_picture && picture_ ? picture_->texture() : 0);
  program.set_texture("splats", 1, GL_TEXTURE_BUFFER, splats_.id());
  program.set_texture("color_map", 2, GL_TEXTURE_1D, color_map_.id());
  program.set("screen_px", glm::vec2(style_.screen_px));
  program.set("solid", style_.solid);
  program.set("radius_px", style_.size_px / 2);
  program.set("splat_weight", splat_weight_);
  program.set("from_splats", from_splats_);
}

void PointLayer::cover_screen() const {
  glDisable(GL_BLEND);
  glViewport(0, 0, style_.screen_px.x, style_.screen_px.y);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void PointLayer::bind_picture() {
  if (!picture_ || picture_->size_px() != style_.screen_px || picture_is_solid_ != style_.solid) {
    picture_.emplace(style_.screen_px, GL_RGBA32F, style_.solid);
    picture_is_solid_ = style_.solid;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, picture_->framebuffer());
}

void PointLayer::draw_sprites(GLuint sprites, Row count, const PointStyle& style) {
  style_ = style;
  from_splats_ = false;
  bind_picture();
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
  use(program, false);
  program.set("border_px", static_cast<float>(border_px));

  glBindVertexArray(sprite_layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, sprites);
  constexpr Row most_per_call = 1 << 26;  // OpenGL counts vertices in 31 bits.
  for (Row first = 0; first < count; first += most_per_call) {
    set_attribute(0, 3, GL_FLOAT, sizeof(Sprite), first * sizeof(Sprite));
    set_attribute(1, 1, GL_UNSIGNED_INT, sizeof(Sprite), first * sizeof(Sprite) + offsetof(Sprite, color));
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(std::min(most_per_call, count - first)));
  }
  glDisable(GL_DEPTH_TEST);
}

void PointLayer::draw_splats(GLuint splats, float weight, const PointStyle& style) {
  GLint most_pixels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_pixels);
  if (style.screen_px.x * style.screen_px.y > most_pixels)
    throw Error("the picture is too large for this OpenGL");
  glBindTexture(GL_TEXTURE_BUFFER, splats_.id());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, splats);
  // A vertex array would keep the last sprites' memory from being freed.
  sprite_layout_ = {};

  style_ = style;
  from_splats_ = style.size_px < (style.solid ? 2 : 1.3F);
  splat_weight_ = weight;
  if (from_splats_) return;
  bind_picture();
  use(dilate_program_, false);
  cover_screen();
}

void PointLayer::release() {
  picture_.reset();
  splats_ = {};
  sprite_layout_ = {};
}

void PointLayer::shade(const Shading& shading) const {
  const GlProgram& program = style_.solid ? light_program_ : shade_program_;
  use(program, true);
  // Brightness is an amount of light, and the colours are sRGB.
  program.set("gain", std::pow(shading.resting_brightness, 1 / 2.2F));
  if (style_.solid) {
    program.set("strength", shading.lighting);
    program.set("perspective", shading.perspective);
    // Nearer neighbours would lie on the same flat disc.
    program.set("reach_px", std::max(1, static_cast<int>(std::lround(0.55F * style_.size_px))));
  } else {
    // A lone point has the resting brightness, unless the dense parts need the range.
    program.set("lone",
                glm::mix(1.0F, shading.keeps_hues ? 0.8F : 0.44F,
                         glm::smoothstep(0.0F, 4.0F, std::log2(std::max(shading.dense_cover, 1.0F)))));
    program.set("dense", shading.keeps_hues ? 1.37F : 1.7F);
    program.set("whitening", shading.keeps_hues ? 0.1F : 0.7F);
    program.set("per_dense", 1 / std::max(shading.dense_cover, 4.0F));
  }
  cover_screen();
}

}  // namespace nearglow
