#pragma once

#include "app/render/gl/objects.h"
#include "app/workspace/highlights.h"

namespace nearglow {

/// Draws over the bound framebuffer: a halo on each lit point, and for the nearest a ring and a line to the
/// cursor.
class GlowLayer {
 public:
  GlowLayer();

  void draw(const Highlights& highlights, const ViewState& view) const;

 private:
  GlProgram program_{"glow.vert", "glow.frag"};
  GlVertexArray layout_;
  GlBuffer marks_;
};

}  // namespace nearglow
