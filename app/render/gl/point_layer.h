#pragma once

#include <optional>
#include <vector>

#include "app/render/gl/objects.h"
#include "core/style.h"

namespace nearglow {

/// How points that share a pixel are combined. The numbers are also in shaders/picture.glsl.
enum class Blend {
  sum,   ///< They add up.
  rank,  ///< That of the lowest rank is seen.
  depth  ///< The nearest is seen, and is lit as part of a surface.
};

/// How the points are rasterised.
struct PointStyle {
  glm::ivec2 screen_px;
  Blend blend;
  std::vector<float> sizes_px;  ///< The diameter in each layer, from the lowest.
  Palette color_map;

  bool operator==(const PointStyle&) const = default;
};

/// What the points' colours stand for.
enum class ColorKind {
  decoration,  ///< Nothing, so density may brighten them.
  own,         ///< They come from the file.
  legend       ///< Values, so they must stay as the legend has them.
};

/// How the picture of the points is lit.
struct Shading {
  float resting_brightness;
  float dense_cover;  ///< Where points add up, how many lie over one pixel in the dense parts.
  float lighting;     ///< The strength of eye-dome lighting.
  bool perspective;
  ColorKind colors;
  std::vector<float> fadings;  ///< Of each layer.
};

/// The picture of all points. It is kept between frames, so a frame that changes only the glow is cheap.
class PointLayer {
 public:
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
  void set_style(const PointStyle& style);
  void use(const GlProgram& program, std::size_t layer, GLuint picture) const;
  void cover_screen() const;
  void bind_picture(std::size_t layer);

  /// Clears the layer's picture, and readies OpenGL to draw discs into it: the splats', or else sprites.
  void begin_discs(std::size_t layer, bool of_splats);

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

  /// One for each layer, as shaders/picture.glsl describes it. One-pixel points need none: they are shaded
  /// straight from the splats.
  std::vector<std::optional<GlTarget>> pictures_;
};

}  // namespace nearglow
