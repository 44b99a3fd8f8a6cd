#include "app/workspace/load_preview.h"

#include <glm/geometric.hpp>

#include "app/workspace/actions.h"

namespace nearglow {
namespace {

/// The look and the camera alone.
ViewSpec for_preview(ViewSpec spec) {
  spec.rows = {};
  spec.form = Form::splats;
  return spec;
}

bool are_about_equal(const Bounds& one, const Bounds& other) {
  return glm::distance(one.min, other.min) + glm::distance(one.max, other.max) <
         0.3 * glm::length(one.half_size());
}

}  // namespace

LoadPreview::LoadPreview(Engines& engines, std::string path, const ViewSpec& spec,
                         std::shared_ptr<Preview> preview)
    : path_(std::move(path)),
      spec_(for_preview(spec)),
      preview_(std::move(preview)),
      workspace_(engines, spec_) {}

void LoadPreview::update(const Workspace& window, double now_seconds) {
  const std::shared_ptr<const PointSample> sample = preview_->sample();
  const Row shown = workspace_.has_cloud() ? workspace_.cloud().info().rows : 0;
  if (sample && (sample != sample_ || (sample->size() > shown && now_seconds >= next_update_seconds_))) {
    const Stopwatch watch;
    const bool is_first = !workspace_.has_cloud();
    if (is_first) workspace_.view.pointer_px = window.view.pointer_px;
    // The window's own checks of its flags have the last word.
    workspace_.messages.attempt([&] {
      Cloud cloud = Cloud::on_best(workspace_.engines, PointSample::source_of(sample), 0);
      const bool is_aimed = workspace_.view.is_moved_by_user() || workspace_.view.is_dragging() ||
                            spec_.camera.bounds || spec_.camera.pose;
      const bool keeps_view = !is_first && cloud.info().columns == workspace_.cloud().info().columns &&
                              (is_aimed || are_about_equal(cloud.info().bounds.value(), framed_));
      if (!keeps_view) framed_ = cloud.info().bounds.value();
      workspace_.set_cloud(std::move(cloud), {}, keeps_view);
    });
    sample_ = sample;
    // Showing the points must not take much of the time that reading them needs.
    next_update_seconds_ = now_seconds + std::max(0.25, 20 * watch.seconds());
  }
  if (!workspace_.has_cloud()) return;
  workspace_.ui = window.ui;
  workspace_.resize(window.view.viewport().size_px, window.view.viewport().scale);
  preview_->look_through(workspace_.view.projection());
}

bool LoadPreview::handle(const Input& input) {
  if (!workspace_.has_cloud() || std::holds_alternative<Dropped>(input)) return false;
  const auto* command = std::get_if<Command>(&input);
  if (command == nullptr) {
    workspace_.view.apply(input, workspace_.target_of(input));
    return true;
  }
  using enum Command;
  const auto is_among = [&](std::initializer_list<Command> some) {
    return std::ranges::count(some, *command) > 0;
  };
  if (is_among({fit, zoom_in, zoom_out, view_top, view_front, view_side, toggle_perspective, toggle_axes,
                toggle_tooltip}))
    workspace_.messages.attempt([&] { run_command(workspace_, *command); });
  // The other commands are for points that are out of sight.
  if (*command == cancel) return !workspace_.ui.show_help;
  return !is_among({open, quit, help, toggle_panel, screenshot});
}

}  // namespace nearglow
