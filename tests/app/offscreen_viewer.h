#pragma once

#include <fmt/format.h>

#include "app/render/gl/offscreen.h"
#include "app/render/renderer.h"
#include "io/load.h"
#include "tests/support/engines.h"

namespace nearglow {

inline SharedDataset dataset_of(std::string_view csv) {
  Progress progress;
  return std::make_shared<const Dataset>(load_bytes("points.csv", csv, {}, progress));
}

/// A test of whole frames on each engine, with no window and with a clock of its own.
class OffscreenViewer : public EngineTest {
 protected:
  static constexpr glm::ivec2 size_px{401, 301};

  void SetUp() override {
    EngineTest::SetUp();
    if (!engine) return;
    context.emplace();
    target.emplace(size_px, GL_RGBA8);
  }

  void TearDown() override {
    viewer.reset();
    EngineTest::TearDown();
  }

  ViewState& show(const Source& source, const DrawOptions& options = {}, Engine* on = nullptr) {
    viewer.emplace(Cloud(on != nullptr ? *on : *engine, source, 0), 0, options);
    viewer->state.resize({size_px});
    return viewer->state;
  }

  Image frame(double now_seconds = 0) {
    viewer->frame(now_seconds, target->framebuffer());
    return read_pixels(target->framebuffer(), size_px);
  }

  glm::ivec2 pixel_of(const Point& point) const { return glm::floor(viewer->state.to_px(point)); }

  std::optional<OffscreenContext> context;
  std::optional<GlTarget> target;
  std::optional<Viewer> viewer;
};

}  // namespace nearglow
