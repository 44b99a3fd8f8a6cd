#include "app/render/renderer.h"

#include <numbers>

#include "app/render/gl/offscreen.h"
#include "app/render/overlay/overlay.h"

namespace nearglow {
namespace {

/// How many points cover a pixel in the dense parts. It comes from the extent and not from the picture, so
/// that the shading holds still while the view pans.
float dense_cover_of(const ViewState& view) {
  if (view.camera() != nullptr) return 0;
  const Extent& extent = view.extent();
  const glm::dvec2 robust_px =
      glm::dvec2(extent.robust_bounds.half_size()) * view.view_2d().magnification() * 2.0;
  const double size_px = view.point_size_px();
  const double disc_px = std::numbers::pi / 4 * size_px * size_px;
  const double cover =
      static_cast<double>(extent.all.points) * disc_px / (robust_px.x + size_px) / (robust_px.y + size_px);
  // Bounds smaller than the cells that measured the clumping would count their clumps twice.
  return to_float(std::min(cover * extent.clumping, static_cast<double>(extent.all.points) * disc_px / 8));
}

Shading shading_of(const Workspace& workspace) {
  const ViewState& view = workspace.view;
  const SourceInfo& source = workspace.cloud().info();
  Shading shading{view.look.resting_brightness, dense_cover_of(view),
                  view.look.lighting * (source.is_emissive ? 0.05F : 1),
                  view.camera() != nullptr && view.camera()->perspective,
                  workspace.rows().coloring || workspace.shows_heights() ? ColorKind::legend
                  : source.has_colors()                                  ? ColorKind::own
                                                                         : ColorKind::decoration};
  std::ranges::transform(workspace.rows().layers(source), std::back_inserter(shading.fadings),
                         &Layer::fading);
  return shading;
}

void clear_to_background(GLuint framebuffer) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const glm::vec3 ground = rgb_of(theme::ground);
  glClearColor(ground.r, ground.g, ground.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace

void Renderer::with_memory(Workspace& workspace, const std::function<void()>& steps) {
  const auto from_scratch_on_failure = [&] {
    try {
      steps();
    } catch (const Error&) {
      picture_.reset();
      point_layer_.release();
      throw;
    }
  };
  if (options_.interactive && workspace.view.form == Form::sprites) {
    if (workspace.messages.attempt(from_scratch_on_failure)) return;
    workspace.view.form.reset();
  }
  workspace.with_memory(from_scratch_on_failure);
}

void Renderer::draw(Workspace& workspace, GLuint framebuffer, double now_seconds) {
  with_memory(workspace, [&] {
    workspace.hover(draw_points(workspace), now_seconds);
    compose(workspace, framebuffer);
  });
}

void Renderer::draw_blank(Workspace& workspace, GLuint framebuffer) {
  picture_.reset();
  point_layer_.release();
  workspace.highlights = {};
  workspace.stats.drawn_share = 1;
  workspace.stats.indexed_share.reset();
  use_theme(workspace.view.figure.theme);
  clear_to_background(framebuffer);
}

std::optional<Candidate> Renderer::draw_points(Workspace& workspace) {
  if (!workspace.has_cloud()) return std::nullopt;
  if (!picture_ || !picture_->is_for(workspace)) picture_.emplace(workspace, options_);
  const Stopwatch watch;
  const std::optional<Candidate> best = picture_->update(workspace);
  workspace.stats.engine_seconds = watch.seconds();
  return best;
}

void Renderer::compose(const Workspace& workspace, GLuint framebuffer) {
  use_theme(workspace.view.figure.theme);
  if (!picture_) return clear_to_background(framebuffer);
  picture_->pass_to(point_layer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  point_layer_.shade(shading_of(workspace));
  glow_layer_.draw(workspace.highlights, workspace.view);
  check_gl("a frame");
}

void Renderer::draw_overlay(const Workspace& workspace, const std::function<void()>& draw_panel) {
  imgui().draw_frame(workspace.view.viewport(), [&] {
    draw_overlay_of(workspace, legend_, workspace.view.pointer_px);
    draw_notice(workspace);
    draw_panel();
  });
}

Image Renderer::still_image(Workspace& workspace, double now_seconds) {
  const Viewport& viewport = workspace.view.viewport();
  std::optional<GlTarget> target;
  with_memory(workspace, [&] {
    target.emplace(viewport.size_px, GL_RGBA8);
    do {
      workspace.hover(draw_points(workspace), now_seconds);
    } while (workspace.stats.drawn_share < 1 || workspace.highlights.is_waiting());
    compose(workspace, target->framebuffer());
  });
  if (has_overlay(workspace))
    imgui().draw_still(viewport, [&] { draw_overlay_of(workspace, legend_, std::nullopt); });
  return read_pixels(target.value().framebuffer(), viewport.picture().size_px,
                     static_cast<int>(viewport.timeline_px));
}

}  // namespace nearglow
