#include "app/render/point_picture.h"

#include <utility>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Up to about here a point is wider than a pixel, and gains from being round and smooth. A software renderer
/// is too slow at points to wait for that.
Form form_for(Row rows) {
  const std::string renderer = gl_renderer();
  const bool is_software = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
  return rows <= (is_software ? 150'000 : 500'000) ? Form::sprites : Form::splats;
}

FrameBudget budget_for(const Cloud& cloud, bool in_slices) {
  constexpr double budget_seconds = 0.024;
  const double points_per_second = cloud.engine().backend() == Backend::cuda ? 1e11 : 5e8;
  return {in_slices ? budget_seconds : HUGE_VAL, static_cast<double>(cloud.rows()) / points_per_second};
}

}  // namespace

HeightColors height_colors_of(const ViewState& state) {
  if (state.camera() == nullptr) return {};
  const UpAxis up = state.camera()->up;
  const double low = state.extent().robust_bounds.min[up.axis];
  const double high = state.extent().robust_bounds.max[up.axis];
  if (high == low) return {up.axis, low - 1, 0.5};
  return {up.axis, up.reversed ? high : low, (up.reversed ? -1 : 1) / (high - low)};
}

PointPicture::PointPicture(const Cloud& cloud, const PaintOptions& options)
    : options_(options),
      form_(options.form.value_or(form_for(cloud.rows()))),
      rows_(cloud.rows()),
      budget_(budget_for(cloud, options.interactive && form_ == Form::splats && !cloud.is_live())) {
  if (form_ == Form::sprites) make_room(cloud, {});
}

void PointPicture::make_room(const Cloud& cloud, const Drawing& drawing) {
  const std::size_t bytes = cloud.points().info().canvas_bytes(drawing);
  if (buffer_ && buffer_->bytes() == bytes) return;
  buffer_.reset();
  buffer_.emplace(cloud.engine(), bytes, "drawing " + counted(rows_, "point"), options_.allow_interop);
}

void PointPicture::index_further(const Cloud& cloud, const ViewState& state) {
  const double before = cloud.points().info().indexed_share;
  cloud.points().build_index(state.extent().robust_bounds, 0);
  sorted_share_ = cloud.points().info().indexed_share;
  // Sorting changes which points each slice holds.
  if (sorted_share_ != before && !budget_.is_complete()) budget_.restart();
}

PointPicture::Work PointPicture::update(const Cloud& cloud, const ViewState& state, const Metric& metric) {
  cloud.place(state.scene_seconds);
  const Picture picture{state.viewpoint(),
                        {state.screen().size_px, state.point_size_px(), state.camera() != nullptr},
                        cloud.points().info().revision};
  Work work{.changed = picture != std::exchange(picture_, picture)};
  if (work.changed) budget_.restart();
  const bool moves = cloud.runs() && !state.paused;
  sorted_share_.reset();
  if (options_.interactive && form_ == Form::splats && !moves && !cloud.is_live())
    index_further(cloud, state);
  if (budget_.is_complete()) return work;

  Pass pass{
      moves ? std::optional(metric) : std::nullopt,
      Drawing{state.projection(), {}, height_colors_of(state), form_, moves ? LodSlice{} : budget_.next()}};
  make_room(cloud, *pass.draw);
  PassResult result;
  buffer_->fill([&](Canvas canvas) {
    pass.draw->canvas = canvas;
    const Stopwatch watch;
    result = cloud.points().pass(pass);
    work.seconds = watch.seconds();
  });
  if (moves) work.best = result.best;
  moves || result.drawn != pass.draw->lod ? budget_.complete() : budget_.record(work.seconds);
  has_news_ = true;
  return work;
}

void PointPicture::pass_to(PointLayer& layer) {
  if (!std::exchange(has_news_, false)) return;
  if (form_ == Form::sprites) return layer.draw_sprites(buffer_->id(), rows_, picture_->style);
  layer.draw_splats(buffer_->id(), 1 / budget_.share(), picture_->style);
}

}  // namespace nearglow
