#pragma once

#include "app/render/gl/glow_layer.h"
#include "app/render/image.h"
#include "app/render/imgui/imgui_host.h"
#include "app/render/overlay/legend.h"
#include "app/render/point_picture.h"

namespace nearglow {

/// Draws a workspace, for the window and for pictures alike. An OpenGL context must be current for as long as
/// it lives.
class Renderer {
 public:
  explicit Renderer(const RenderOptions& options) : options_(options) {}

  /// The next two steps, with Workspace::hover between them. If memory runs out it gives up what is optional:
  /// sprites that the user asked for, and then what Workspace::with_memory does. Throws if that is not
  /// enough.
  void draw(Workspace& workspace, GLuint framebuffer, double now_seconds);

  /// Frees the picture of the points, and leaves only the background in `framebuffer`.
  void draw_blank(Workspace& workspace, GLuint framebuffer);

  /// Brings the picture of the points up to date with at most one engine pass, straight into OpenGL's buffer.
  /// The result is for Workspace::hover.
  std::optional<Candidate> draw_points(Workspace& workspace);

  /// Shades that picture into `framebuffer`, which has the viewport's size, and adds the glow.
  void compose(const Workspace& workspace, GLuint framebuffer);

  /// Adds the axes, legend, markers and tooltip to the bound framebuffer, and then what `draw_panel` gives
  /// ImGui.
  void draw_overlay(const Workspace& workspace, const std::function<void()>& draw_panel);

  /// All of those steps in one, with every point and with no panel.
  Image still_image(Workspace& workspace, double now_seconds);

  /// It starts on first use, since a picture with no text needs no fonts.
  ImGuiHost& imgui() { return imgui_ ? *imgui_ : imgui_.emplace(); }
  Legend& legend() { return legend_; }

 private:
  void with_memory(Workspace& workspace, const std::function<void()>& steps);

  RenderOptions options_;
  PointLayer point_layer_;
  GlowLayer glow_layer_;
  std::optional<PointPicture> picture_;
  Legend legend_;
  std::optional<ImGuiHost> imgui_;
};

}  // namespace nearglow
