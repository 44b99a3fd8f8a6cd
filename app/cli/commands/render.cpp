#include <filesystem>

#include "app/cli/commands/commands.h"
#include "app/render/gl/offscreen.h"
#include "app/render/imgui/imgui_host.h"
#include "app/render/overlay/overlay.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {

void render_to_file(const Options& options, Cloud cloud, RowState inquiry) {
  const glm::ivec2 size_px = options.size_px.value_or(usual_picture_px);
  // A large picture is the same picture with more detail, not one with smaller points.
  const float scale = std::max(1.0F, static_cast<float>(std::min(size_px.x, size_px.y)) / 1080);
  const OffscreenContext context;
  const GlTarget target(size_px, GL_RGBA8);
  Viewer viewer(std::move(cloud), options.scene_seconds, options.draw, std::move(inquiry));
  viewer.state.show_tooltip = options.draw.tooltip.value_or(!options.asked.labels.empty());
  viewer.lay_out(size_px, scale, 0);
  viewer.state.cursor_px = options.cursor_px;
  viewer.frame(0, target.framebuffer());
  if (Overlay::has_anything_for(viewer))
    ImGuiHost(size_px).draw_once(scale, [&] { Overlay().draw(viewer, ""); });
  save_file(options.output, encode_png(read_pixels(target.framebuffer(), size_px)));
}

void run_render(const Options& options, Engines& engines) {
  if (options.file) protect_source(*options.file, options.output);
  const std::string extension = folded(std::filesystem::path(options.output).extension().string());
  if (!extension.empty() && extension != ".png")
    throw UsageError(options.output + ": a picture's name must end in .png");
  Cloud cloud = open_cloud(options, engines);
  RowState inquiry = inquire(options.asked, cloud);
  render_to_file(options, std::move(cloud), std::move(inquiry));
}

}  // namespace nearglow
