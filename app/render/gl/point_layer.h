#pragma once

#include <optional>

#include "app/render/gl/objects.h"
#include "core/positions.h"

namespace nearglow {

/// How the points are rasterised.
struct PointStyle {
  glm::ivec2 screen_px;
  float size_px;
  bool solid;  ///< 3D points hide those behind them, and 2D points add up.

  bool operator==(const PointStyle&) const = default;
};

/// How the picture of the points is lit.
struct Shading {
  float resting_brightness;
  float dense_cover;  ///< In 2D, how many points lie over one pixel in the dense parts.
  float lighting;     ///< In 3D, the strength of eye-dome lighting.
  bool perspective;
  bool keeps_hues;  ///< Whether colours stand for values, and so must stay as the legend has them.
};

/// The picture of all points. It is kept between frames, so a frame that changes only the glow is cheap.
class PointLayer {
 public:
  PointLayer();

  /// Replaces the picture with `count` sprites from a buffer.
  void draw_sprites(GLuint sprites, Row count, const PointStyle& style);

  /// Replaces it with an image of splats, whose counts are multiplied by `weight`. The buffer must stay as it
  /// is until the picture is next replaced.
  void draw_splats(GLuint splats, float weight, const PointStyle& style);

  /// Frees the picture and lets go of the buffers. It must be replaced before it is next shaded.
  void release();

  /// Fills the bound framebuffer with the background and the picture.
  void shade(const Shading& shading) const;

 private:
  void use(const GlProgram& program, bool reads_picture) const;
  void cover_screen() const;
  void bind_picture();

  GlProgram sprite_program_{"sprite.vert", "sprite.frag"};
  GlProgram solid_sprite_program_{"sprite.vert", "solid_sprite.frag"};
  GlProgram dilate_program_{"screen.vert", "dilate.frag"};
  GlProgram shade_program_{"screen.vert", "shade.frag"};
  GlProgram light_program_{"screen.vert", "light.frag"};
  GlVertexArray sprite_layout_;
  GlVertexArray no_vertices_;
  GlTexture color_map_;
  GlTexture splats_;
  PointStyle style_{};
  float splat_weight_ = 1;
  bool from_splats_ = false;
  std::optional<GlTarget> picture_;  ///< As shaders/picture.glsl describes it.
  bool picture_is_solid_ = false;
};

}  // namespace nearglow
