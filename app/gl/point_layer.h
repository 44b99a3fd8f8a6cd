#pragma once

#include <optional>

#include "app/gl/objects.h"
#include "app/gl/program.h"
#include "core/positions.h"

namespace nearglow {

/// How the picture of the points is lit.
struct Shading {
  float resting_brightness;
  float dense_cover;  ///< How many points lie over one pixel in the dense parts.
};

/// The picture of all points. It is kept between frames, so a frame that changes only the glow is cheap.
class PointLayer {
 public:
  PointLayer();

  /// Replaces the picture with `count` sprites from a buffer.
  void draw_sprites(GLuint sprites, Row count, float size_px, glm::ivec2 screen_px);

  /// Fills the bound framebuffer with the background and the picture.
  void shade(const Shading& shading) const;

 private:
  GlProgram sprite_program_{"sprite.vert", "sprite.frag"};
  GlProgram shade_program_{"screen.vert", "shade.frag"};
  GlVertexArray sprite_layout_;
  GlVertexArray no_vertices_;
  GlTexture color_map_;
  std::optional<GlTarget> sums_;  ///< For each pixel, the sum of colour times cover, and of cover.
};

}  // namespace nearglow
