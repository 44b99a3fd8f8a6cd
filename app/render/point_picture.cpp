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
  const std::size_t bytes = drawing.canvas_bytes(rows_);
  if (buffer_ && buffer_->bytes() == bytes) return;
  buffer_.reset();
  buffer_.emplace(cloud.engine(), bytes, "drawing " + counted(rows_, "point"), options_.allow_interop);
}

/// A paused scene counts as still, and gains all that a file's points do, once it is in its place.
bool PointPicture::is_still(const Cloud& cloud, const ViewState& state) {
  if (cloud.scene() == nullptr) return true;
  if (cloud.runs() && (!state.paused || state.scene_seconds != placed_seconds_ || cannot_settle_))
    return false;
  if (!cloud.runs() && std::exchange(lost_colors_, false)) {
    cloud.place(0);
    sorted_share_.reset();
  }
  try {
    if (!cannot_settle_) cloud.points().settle(cloud.scene()->at(state.scene_seconds));
  } catch (const OutOfMemory&) {
    cannot_settle_ = true;
  }
  return !cannot_settle_ || !cloud.runs();
}

void PointPicture::recolor(bool is_plain) {
  picture_.reset();
  lost_colors_ = is_plain && (lost_colors_ || !is_plain_);
  is_plain_ = is_plain;
  if (is_plain) placed_seconds_ = NAN;
}

void PointPicture::sort_on(const Cloud& cloud, const ViewState& state) {
  if (!options_.interactive || form_ != Form::splats || sorted_share_ == 1 || cloud.is_live()) return;
  const double share = cloud.points().sort(state.extent().robust_bounds, Pace::in_background);
  // Sorting changes which points each portion holds.
  if (share != sorted_share_.value_or(0) && !budget_.is_complete()) budget_.restart();
  sorted_share_ = share;
}

PointPicture::Work PointPicture::update(const Cloud& cloud, const ViewState& state, const Metric& metric) {
  const Picture picture{state.viewpoint(),
                        {state.screen().size_px, state.point_size_px(), state.camera() != nullptr},
                        state.scene_seconds};
  Work work{.changed = picture != std::exchange(picture_, picture)};
  if (work.changed) budget_.restart();
  const bool still = is_still(cloud, state);
  if (still) sort_on(cloud, state);
  if (budget_.is_complete()) return work;

  Drawing drawing{
      state.projection(), {}, height_colors_of(state), form_, still ? budget_.next() : LodSlice{}};
  make_room(cloud, drawing);
  buffer_->fill([&](Canvas canvas) {
    drawing.canvas = canvas;
    const Stopwatch watch;
    if (still) {
      cloud.points().draw(drawing);
    } else if (is_plain_) {
      work.best = cloud.points().move(cloud.scene()->at(state.scene_seconds), metric, drawing);
    } else {
      cloud.place(state.scene_seconds);
      cloud.points().draw(drawing);
    }
    work.seconds = watch.seconds();
  });
  if (still) {
    budget_.record(work.seconds);
  } else {
    budget_.complete();
    placed_seconds_ = state.scene_seconds;
    // A scene that has just paused owes a frame, in which it settles.
    sorted_share_ = state.paused && !cannot_settle_ && options_.interactive && form_ == Form::splats
                        ? std::optional(0.0)
                        : std::nullopt;
  }
  has_news_ = true;
  return work;
}

void PointPicture::pass_to(PointLayer& layer) {
  if (!std::exchange(has_news_, false)) return;
  if (form_ == Form::sprites) return layer.draw_sprites(buffer_->id(), rows_, picture_->style);
  layer.draw_splats(buffer_->id(), 1 / budget_.share(), picture_->style);
}

}  // namespace nearglow
