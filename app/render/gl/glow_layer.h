#pragma once

#include <optional>
#include <vector>

#include "app/render/gl/objects.h"
#include "app/render/gl/program.h"

namespace nearglow {

/// Where the lit points are on screen.
struct GlowPicture {
  struct ScreenPoint {
    glm::dvec2 px;
    float strength;
  };

  std::vector<ScreenPoint> spots;  ///< Dimmest first.
  /// If set, the last spot is the nearest point, and gets a ring and a line to here.
  std::optional<glm::dvec2> cursor_px;
  float point_size_px = 1;
  float scale = 1;
};

/// Draws halos, the ring and the line over whatever is in the bound framebuffer.
class GlowLayer {
 public:
  GlowLayer();

  void draw(const GlowPicture& picture, glm::ivec2 screen_px) const;

 private:
  GlProgram program_{"glow.vert", "glow.frag"};
  GlVertexArray layout_;
  GlBuffer marks_;
};

}  // namespace nearglow
