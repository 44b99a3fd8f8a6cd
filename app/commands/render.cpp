#include <fmt/core.h>

#include <filesystem>

#include "app/commands/commands.h"
#include "app/gl/offscreen.h"
#include "app/save.h"
#include "app/terminal.h"

namespace nearglow {

void render_to_file(const Options& options, Subject subject) {
  const glm::ivec2 size_px = options.size_px.value_or(usual_picture_px);
  const OffscreenContext context;
  const GlTarget target(size_px, GL_RGBA8);
  Viewer viewer(std::move(subject), options.scene_seconds, options.draw);
  // A large picture is the same picture with more detail, not one with smaller points.
  viewer.state.resize({size_px, std::max(1.0F, static_cast<float>(std::min(size_px.x, size_px.y)) / 1080)});
  viewer.state.cursor_px = options.cursor_px;
  viewer.frame(0, target.framebuffer());
  save_file(options.output, encode_png(read_pixels(target.framebuffer(), size_px)));
}

void run_render(const Options& options, Engines& engines) {
  std::error_code missing;
  if (options.file && std::filesystem::equivalent(*options.file, options.output, missing)) {
    throw UsageError(fmt::format("{}: the picture would overwrite its own source", options.output));
  }
  render_to_file(options, open_subject(options, engines));
}

}  // namespace nearglow
