#pragma once

#include "app/render/gl/offscreen.h"
#include "app/render/renderer.h"
#include "tests/support/engines.h"
#include "tests/support/sources.h"

namespace nearglow {

/// A test of whole frames on each engine, with no window, no overlay and a clock of its own.
class OffscreenFrames : public EngineTest {
 protected:
  static constexpr glm::ivec2 size_px{401, 301};

  void SetUp() override {
    EngineTest::SetUp();
    if (!engine) return;
    context.emplace();
    target.emplace(size_px, GL_RGBA8);
  }

  ViewState& show(const SharedSource& source, ViewSpec spec = {}, const RenderOptions& options = {},
                  Engine* on = nullptr) {
    spec.axes = false;
    renderer.emplace(options);
    workspace.emplace(engines, spec).set_cloud({on != nullptr ? *on : *engine, source, 0});
    workspace->resize(size_px, 1);
    return workspace->view;
  }

  void draw(double now_seconds = 0) {
    workspace->update(now_seconds);
    workspace->hover(renderer->draw_points(*workspace), now_seconds);
    renderer->compose(*workspace, target->framebuffer());
  }

  Image frame(double now_seconds = 0) {
    draw(now_seconds);
    return read_pixels(target->framebuffer(), size_px);
  }

  const std::optional<Hover>& hover() const { return workspace->highlights.hover(); }
  glm::ivec2 pixel_of(const Point& point) const { return glm::floor(workspace->view.to_px(point)); }

  Engines engines{Backend::cpu};
  std::optional<OffscreenContext> context;
  std::optional<GlTarget> target;
  std::optional<Workspace> workspace;
  std::optional<Renderer> renderer;
};

}  // namespace nearglow
