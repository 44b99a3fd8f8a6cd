#include "app/render/gl/point_layer.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "app/render/imgui/theme.h"
#include "app/workspace/view_state.h"
#include "core/error.h"
#include "core/sprite.h"

namespace nearglow {
namespace {

/// Gathering reads the square of a diameter for every pixel. Above this one, it is faster to draw a disc for
/// each splat.
constexpr float most_gathered_px = 7;

void set_tone(const GlProgram& program, const Shading& shading, std::size_t layer) {
  const bool is_raised = layer > 0 && shading.fadings.at(layer) == 0;
  program.set("ground", rgb_of(theme::ground));
  program.set("dimmed", rgb_of(theme::dimmed));
  program.set("fading", shading.fadings.at(layer));
  // A photograph's shadows are lifted gradually. Black must also stand out from the layers under it.
  const float step = is_raised ? 0.45F : 0.28F;
  program.set("lift", shading.colors == ColorKind::own ? glm::vec2(step, 2 * step) : palette_lift);
}

/// Brightness is an amount of light, and the colours are sRGB. The usual brightness leaves them as they are.
float level_of(const Shading& shading) {
  return std::pow(shading.resting_brightness / Look().resting_brightness, 1 / 2.2F);
}

void set_density(const GlProgram& program, const Shading& shading, std::size_t layer) {
  const float level = level_of(shading);
  const bool shows_density = shading.colors == ColorKind::decoration && shading.fadings.size() == 1;
  const bool is_raised =
      shading.colors == ColorKind::decoration && layer > 0 && shading.fadings.at(layer) == 0;
  // A lone point has the resting brightness, unless the dense parts need the range.
  const float crowding = glm::smoothstep(0.0F, 4.0F, std::log2(std::max(shading.dense_cover, 1.0F)));
  program.set("lone", level * (shows_density ? glm::mix(0.73F, 0.32F, crowding) : 1));
  program.set("dense", level * (shows_density || is_raised ? 1.24F : 1));
  program.set("whitening", shows_density || is_raised ? 0.7F : 0.0F);
  program.set("per_dense", 1 / std::max(shading.dense_cover, 4.0F));
}

}  // namespace

void PointLayer::set_style(const PointStyle& style) {
  if (style.screen_px != style_.screen_px || style.blend != style_.blend) pictures_.clear();
  pictures_.resize(style.sizes_px.size());
  if (style.color_map != style_.color_map) {
    glBindTexture(GL_TEXTURE_1D, color_map_.id());
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB8, static_cast<GLsizei>(style.color_map.size()), 0, GL_RGBA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, style.color_map.data());
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  }
  style_ = style;
}

void PointLayer::use(const GlProgram& program, std::size_t layer, GLuint picture) const {
  program.use();
  program.set_texture("picture", 0, GL_TEXTURE_2D, picture);
  program.set_texture("splats", 1, GL_TEXTURE_BUFFER, splats_.id());
  program.set_texture("color_map", 2, GL_TEXTURE_1D, color_map_.id());
  program.set("screen_px", glm::vec2(style_.screen_px));
  program.set("blend", static_cast<int>(style_.blend));
  program.set("layer", static_cast<int>(layer));
  program.set("radius_px", style_.sizes_px[layer] / 2);
  program.set("splat_weight", splat_weight_);
  program.set("from_splats", picture == 0);
}

void PointLayer::cover_screen() const {
  glViewport(0, 0, style_.screen_px.x, style_.screen_px.y);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void PointLayer::bind_picture(std::size_t layer) {
  std::optional<GlTarget>& picture = pictures_[layer];
  if (!picture) picture.emplace(style_.screen_px, GL_RGBA32F, style_.blend != Blend::sum);
  glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer());
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
}

void PointLayer::begin_discs(std::size_t layer, bool of_splats) {
  bind_picture(layer);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  // Some drivers drop a point whose centre is outside the viewport, so the viewport reaches past the edges.
  const int border_px = static_cast<int>(style_.sizes_px[layer]) + 1;
  glViewport(-border_px, -border_px, style_.screen_px.x + 2 * border_px, style_.screen_px.y + 2 * border_px);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBlendFunc(GL_ONE, GL_ONE);
  glEnable(style_.blend == Blend::sum ? GL_BLEND : GL_DEPTH_TEST);
  const GlProgram& program = style_.blend == Blend::sum ? sprite_program_ : solid_sprite_program_;
  use(program, layer, 0);
  program.set("from_splats", of_splats);
  program.set("border_px", static_cast<float>(border_px));
  glBindVertexArray(of_splats ? no_vertices_.id() : sprite_layout_.id());
}

void PointLayer::draw_sprites(GLuint sprites, Row count, const PointStyle& style) {
  set_style(style);
  for (std::size_t layer = 0; layer < pictures_.size(); ++layer) {
    begin_discs(layer, false);
    glBindBuffer(GL_ARRAY_BUFFER, sprites);
    constexpr Row most_per_call = 1 << 26;  // OpenGL counts vertices in 31 bits.
    for (Row first = 0; first < count; first += most_per_call) {
      set_attribute(0, 3, GL_FLOAT, sizeof(Sprite), first * sizeof(Sprite));
      set_attribute(1, 1, GL_UNSIGNED_INT, sizeof(Sprite), first * sizeof(Sprite) + offsetof(Sprite, color));
      glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(std::min(most_per_call, count - first)));
    }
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
  set_style(style);
  splat_weight_ = weight;
  for (std::size_t layer = 0; layer < pictures_.size(); ++layer) {
    const float size_px = style.sizes_px[layer];
    if (size_px < (style.blend == Blend::depth ? 2 : 1.3F)) {
      pictures_[layer].reset();
    } else if (size_px <= most_gathered_px) {
      bind_picture(layer);
      use(dilate_program_, layer, 0);
      cover_screen();
    } else {
      begin_discs(layer, true);
      glDrawArrays(GL_POINTS, 0, style.screen_px.x * style.screen_px.y);
    }
  }
  glDisable(GL_DEPTH_TEST);
}

void PointLayer::release() {
  pictures_.clear();
  splats_ = {};
  sprite_layout_ = {};
}

void PointLayer::shade(const Shading& shading) const {
  const GlProgram& program = style_.blend == Blend::depth ? light_program_ : shade_program_;
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (std::size_t layer = 0; layer < pictures_.size(); ++layer) {
    const std::optional<GlTarget>& picture = pictures_[layer];
    use(program, layer, picture ? picture->texture() : 0);
    set_tone(program, shading, layer);
    if (style_.blend == Blend::depth) {
      program.set("lone", level_of(shading) * (shading.colors == ColorKind::decoration ? 0.91F : 1));
      program.set("strength", shading.lighting);
      program.set("perspective", shading.perspective);
      // Nearer neighbours would lie on the same flat disc.
      program.set("reach_px", std::max(1, static_cast<int>(std::lround(0.55F * style_.sizes_px[layer]))));
    } else {
      set_density(program, shading, layer);
    }
    layer == 0 ? glDisable(GL_BLEND) : glEnable(GL_BLEND);
    cover_screen();
  }
}

}  // namespace nearglow
