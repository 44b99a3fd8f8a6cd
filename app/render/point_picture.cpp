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

Pacer pacer_for(const Subject& subject, bool in_portions) {
  constexpr double budget_seconds = 0.024;
  const double points_per_second = subject.engine().backend() == Backend::cuda ? 1e11 : 5e8;
  return {in_portions ? budget_seconds : HUGE_VAL, static_cast<double>(subject.rows()) / points_per_second};
}

}  // namespace

Tint tint_of(const ViewerState& state) {
  if (state.camera() == nullptr) return {};
  const UpAxis up = state.camera()->up;
  const double low = state.overview().bulk.min[up.axis];
  const double high = state.overview().bulk.max[up.axis];
  if (high == low) return {up.axis, low - 1, 0.5};
  return {up.axis, up.reversed ? high : low, (up.reversed ? -1 : 1) / (high - low)};
}

Painter::Painter(const Subject& subject, const PaintOptions& options)
    : options_(options),
      form_(options.form.value_or(form_for(subject.rows()))),
      rows_(subject.rows()),
      pacer_(pacer_for(subject, options.interactive && form_ == Form::splats && !subject.is_live())) {
  if (form_ == Form::sprites) make_room(subject, {});
}

void Painter::make_room(const Subject& subject, const Drawing& drawing) {
  const std::size_t bytes = drawing.canvas_bytes(rows_);
  if (buffer_ && buffer_->bytes() == bytes) return;
  buffer_.reset();
  buffer_.emplace(subject.engine(), bytes, "drawing " + counted(rows_, "point"), options_.allow_interop);
}

/// A paused scene counts as still, and gains all that a file's points do, once it is in its place.
bool Painter::is_still(const Subject& subject, const ViewerState& state) {
  if (subject.scene() == nullptr) return true;
  if (subject.runs() && (!state.paused || state.scene_seconds != placed_seconds_ || cannot_settle_))
    return false;
  if (!subject.runs() && std::exchange(lost_colors_, false)) {
    subject.place(0);
    sorted_share_.reset();
  }
  try {
    if (!cannot_settle_) subject.points().settle(subject.scene()->at(state.scene_seconds));
  } catch (const OutOfMemory&) {
    cannot_settle_ = true;
  }
  return !cannot_settle_ || !subject.runs();
}

void Painter::repaint(bool is_plain) {
  picture_.reset();
  lost_colors_ = is_plain && (lost_colors_ || !is_plain_);
  is_plain_ = is_plain;
  if (is_plain) placed_seconds_ = NAN;
}

void Painter::sort_on(const Subject& subject, const ViewerState& state) {
  if (!options_.interactive || form_ != Form::splats || sorted_share_ == 1 || subject.is_live()) return;
  const double share = subject.points().sort(state.overview().bulk, Pace::in_background);
  // Sorting changes which points each portion holds.
  if (share != sorted_share_.value_or(0) && !pacer_.is_complete()) pacer_.restart();
  sorted_share_ = share;
}

Painter::Work Painter::update(const Subject& subject, const ViewerState& state, const Ranking& ranking) {
  const Picture picture{state.viewpoint(),
                        {state.screen().size_px, state.point_size_px(), state.camera() != nullptr},
                        state.scene_seconds};
  Work work{.changed = picture != std::exchange(picture_, picture)};
  if (work.changed) pacer_.restart();
  const bool still = is_still(subject, state);
  if (still) sort_on(subject, state);
  if (pacer_.is_complete()) return work;

  Drawing drawing{state.projection(), {}, tint_of(state), form_, still ? pacer_.next() : Portion{}};
  make_room(subject, drawing);
  buffer_->fill([&](Canvas canvas) {
    drawing.canvas = canvas;
    const Stopwatch watch;
    if (still) {
      subject.points().draw(drawing);
    } else if (is_plain_) {
      work.best = subject.points().move(subject.scene()->at(state.scene_seconds), ranking, drawing);
    } else {
      subject.place(state.scene_seconds);
      subject.points().draw(drawing);
    }
    work.seconds = watch.seconds();
  });
  if (still) {
    pacer_.record(work.seconds);
  } else {
    pacer_.complete();
    placed_seconds_ = state.scene_seconds;
    // A scene that has just paused owes a frame, in which it settles.
    sorted_share_ = state.paused && !cannot_settle_ && options_.interactive && form_ == Form::splats
                        ? std::optional(0.0)
                        : std::nullopt;
  }
  has_news_ = true;
  return work;
}

void Painter::pass_to(PointLayer& layer) {
  if (!std::exchange(has_news_, false)) return;
  if (form_ == Form::sprites) return layer.draw_sprites(buffer_->id(), rows_, picture_->style);
  layer.draw_splats(buffer_->id(), 1 / pacer_.share(), picture_->style);
}

}  // namespace nearglow
