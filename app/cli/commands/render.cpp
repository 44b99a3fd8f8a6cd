#include <filesystem>

#include "app/cli/commands/commands.h"
#include "app/render/gl/offscreen.h"
#include "app/render/movie.h"
#include "app/render/renderer.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {

void lay_out_picture(const Options& options, Workspace& workspace) {
  tell_idle_flags(options, workspace.cloud().info(), workspace.rows().coloring.get());
  const glm::ivec2 size_px = options.view.size_px.value_or(usual_picture_px);
  // A large picture is the same picture with more detail, not one with smaller points.
  const float scale = std::max(1.0F, static_cast<float>(std::min(size_px.x, size_px.y)) / 1080);
  workspace.view.show_tooltip = options.view.tooltip.value_or(!options.view.rows.labels.empty());
  workspace.resize(size_px, scale);
  if (options.cursor_px) workspace.handle(CursorMoved{*options.cursor_px});
  wait_for_frame(workspace, 0);
}

Image render_picture(const Options& options, Workspace& workspace) {
  lay_out_picture(options, workspace);
  const OffscreenContext context;
  return Renderer({options.allow_interop}).still_image(workspace, 0);
}

void render_to_file(const Options& options, Workspace& workspace) {
  save_file(options.output, encode_png(render_picture(options, workspace)));
}

void run_render(const Options& options, Workspace& workspace) {
  if (options.source.file) protect_source(*options.source.file, options.output);
  if (options.animation.is_wanted) return animate(options, workspace);
  const std::string extension = folded(std::filesystem::path(options.output).extension().string());
  if (is_video_path(options.output)) throw UsageError(options.output + ": a video needs --animate");
  if (!extension.empty() && extension != ".png")
    throw UsageError(options.output + ": a picture's name must end in .png");
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  render_to_file(options, workspace);
}

}  // namespace nearglow
