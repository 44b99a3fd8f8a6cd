#include "scenes/scene_points.h"

#include "core/error.h"

namespace nearglow {
namespace {

bool is_fusable(const Metric& metric, const Drawing& drawing, int dimensions) {
  if (dimensions == 2) return std::holds_alternative<Distance<float>>(metric);
  const auto* on_screen = std::get_if<ScreenMetric>(&metric);
  return on_screen != nullptr && on_screen->projection == drawing.projection;
}

}  // namespace

ScenePoints::ScenePoints(Engine& engine, SceneChoice choice, double seconds, std::optional<RowRange> rows)
    : choice_(std::move(choice)),
      rows_(rows.value_or(RowRange{0, choice_.count})),
      seconds_(seconds),
      array_(engine.allocate(rows_.count, choice_.dimensions())) {
  array_->start_at(rows_.first);
  array();
}

void ScenePoints::set_scene(const SceneChoice& choice, double seconds) {
  choice_ = choice;
  if (!choice_.moves() || seconds == seconds_) return;
  seconds_ = seconds;
  state_ = State::stale;
  ++revision_;
}

SceneArray& ScenePoints::array() {
  if (state_ != State::stale) return *array_;
  const Scene scene = choice_.at(seconds_);
  if (std::holds_alternative<Primes>(scene)) {
    // Other threads may be reading primes_, so every sieve fills a fresh index and only the first is kept.
    const auto index = std::make_shared<PrimeIndex>(Primes(rows_.end(), 0, 0).limit());
    array_->sieve(*index);
    if (!primes_) primes_ = index;
  } else {
    array_->move(scene, {});
  }
  state_ = State::placed;
  return *array_;
}

bool ScenePoints::store_colors() {
  SceneArray& placed = array();
  state_ = State::resting;
  try {
    if (!has_no_room_for_colors_) placed.store_colors(choice_.at(seconds_));
  } catch (const OutOfMemory&) {
    has_no_room_for_colors_ = true;
  }
  return is_styled_ || !has_no_room_for_colors_;
}

PointSetInfo ScenePoints::info() const {
  PointSetInfo info = array_->info();
  info.revision = revision_;
  if (state_ == State::stale) info.indexed_share = 0;
  if (is_styled_ || (has_no_room_for_colors_ && !choice_.moves())) return info;
  if (has_no_room_for_colors_) info.indexed_share = 1;
  info.mode = mode_of(choice_.at(seconds_));
  return info;
}

PassResult ScenePoints::pass(const Pass& pass) {
  if (!pass.draw) return array().pass(pass);
  // move() computes colours on the fly, so a scene needs no memory for them until it stops.
  const bool may_move = choice_.moves() && !is_styled_;
  const bool has_stored_colors = (!may_move || state_ == State::resting) && store_colors();
  if (has_stored_colors || !may_move) return array_->pass(pass);

  Pass fused = pass;
  fused.draw->lod = {};
  const bool picks_afterwards = pass.pick && !is_fusable(*pass.pick, *pass.draw, choice_.dimensions());
  if (picks_afterwards) fused.pick.reset();
  const Candidate best = array_->move(choice_.at(seconds_), fused);
  state_ = State::resting;
  return {picks_afterwards ? array_->pick(*pass.pick) : best};
}

void ScenePoints::set_style(const Style& style) {  // NOLINT(misc-no-recursion): once, with a plain style.
  Style own = style;
  own.keeps_colors = !style.is_plain() && style.codes.empty() && has_colors(choice_.at(seconds_)) &&
                     !has_no_room_for_colors_;
  if (own.keeps_colors && has_codes_) set_style({});
  if (own.keeps_colors) array().store_colors(choice_.at(seconds_));
  array().set_style(own);
  has_codes_ = !style.codes.empty();
  is_styled_ = !style.is_plain();
  if (!is_styled_) state_ = State::stale;
  ++revision_;
}

void ScenePoints::build_index(const Bounds& robust_bounds, double seconds) {
  // Without stored colours, an animated scene is drawn by move(), which would drop the index every time.
  if (store_colors() || !choice_.moves()) array_->build_index(robust_bounds, seconds);
}

}  // namespace nearglow
