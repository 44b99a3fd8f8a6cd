#include "app/workspace/time/timeline.h"

#include <cmath>
#include <utility>

#include "core/stopwatch.h"

namespace nearglow {
namespace {

/// Faster playing takes every second frame, or every third, and so on.
constexpr double most_shown_fps = 60;

constexpr std::size_t frames_ahead = 6;

/// One frame's reading has serial parts, so several at once keep many cores busier. Without a window there is
/// one, so that categories get their colours in the frames' order.
int workers_for(bool is_interactive) {
  return is_interactive && std::thread::hardware_concurrency() > 4 ? 3 : 1;
}

std::size_t stride_for(double fps) {
  return static_cast<std::size_t>(std::ceil(fps / most_shown_fps));
}

}  // namespace

Timeline::Timeline(std::shared_ptr<const FileSource> shown, const RowState& rows, std::uint64_t budget_bytes,
                   bool is_interactive)
    : shown_(FrameRecipe::frame_of(std::move(shown), rows, nullptr)),
      queue_(shown_, budget_bytes, workers_for(is_interactive)),
      position_(shown_->info().number) {
  if (!is_interactive) return;
  counter_ = std::async(std::launch::async, [this, trajectory = shown_->info().trajectory] {
    in_background([&] { trajectory->find(SIZE_MAX, ProgressRange(counting_)); });
  });
}

void Timeline::seek(std::size_t frame) {
  if (is_seeking_ && !passing_) passing_ = position_;
  position_ = std::min(frame, count().frames - 1);
  is_seeking_ = position_ != shown_->info().number;
  if (!is_seeking_ || passing_ == position_) passing_.reset();
}

void Timeline::step(int frames, bool loops) {
  const Trajectory::Count found = count();
  const auto all = static_cast<std::int64_t>(found.frames);
  const std::int64_t to = static_cast<std::int64_t>(position_) + frames;
  seek(loops && found.is_final ? (to % all + all) % all : std::max<std::int64_t>(to, 0));
}

std::optional<std::size_t> Timeline::after(std::size_t frame, const Playback& playback) const {
  const Trajectory::Count found = count();
  if (frame + 1 < found.frames)
    return std::min(frame + (playback.plays ? stride_for(playback.fps_for(found.frames)) : 1),
                    found.frames - 1);
  return found.is_final && playback.loops ? std::optional<std::size_t>(0) : std::nullopt;
}

void Timeline::prepare(const RowState& rows, const Playback& playback) {
  if (!shown_->is_part_of(rows)) shown_ = FrameRecipe::frame_of(shown_->source, rows, shown_.get());
  extend_trails(rows, playback);

  std::vector<std::size_t> wanted;
  const std::size_t room = queue_.room();
  const auto add = [&](std::size_t frame) {
    if (wanted.size() < room && frame != shown_->info().number && std::ranges::count(wanted, frame) == 0)
      wanted.push_back(frame);
  };
  if (passing_) add(*passing_);
  if (is_seeking_) add(position_);
  std::ranges::for_each(trail_frames_, add);
  // Frames beyond a position that the user is only dragging through would be wasted.
  std::optional<std::size_t> ahead = passing_ ? std::nullopt : after(position_, playback);
  for (std::size_t i = 0; ahead && i < (playback.plays ? frames_ahead : 2); ++i) {
    add(*ahead);
    ahead = after(*ahead, playback);
  }
  queue_.want(std::move(wanted), shown_);
}

void Timeline::extend_trails(const RowState& rows, const Playback& playback) {
  for (const std::size_t frame : std::exchange(trail_frames_, {})) {
    try {
      queue_.take(frame);
    } catch (const std::exception&) {
      trails_.skip(frame);
    }
  }
  if (playback.trail_frames == 0) return;
  trails_.set_particles(pinned_ids(rows.pins, rows.absent_pins, *shown_->info().particles));
  trails_.record(*shown_, rows.pins);
  // While frames come and go, a trail takes only from those at hand.
  const bool may_read = !playback.plays && !is_seeking_;
  const std::size_t last = shown_->info().number;
  const Stopwatch watch;
  for (std::size_t age = 1; age <= std::min(last, playback.trail_frames); ++age) {
    if (!trails_.lacks(last - age)) continue;
    const SharedFrame frame = queue_.peek(last - age);
    if (frame && watch.seconds() < 0.003) {
      trails_.record(*frame, rows.pins);
    } else if (may_read && trail_frames_.size() < 16 * frames_ahead) {
      trail_frames_.push_back(last - age);
    }
  }
}

SharedFrame Timeline::next_frame(Playback& playback, double now_seconds) {
  if (!playback.plays || is_seeking_) due_seconds_.reset();
  try {
    return is_seeking_ ? sought_frame() : playback.plays ? played_frame(playback, now_seconds) : nullptr;
  } catch (const std::exception&) {
    playback.plays = is_seeking_ = false;
    passing_.reset();
    throw;
  }
}

SharedFrame Timeline::sought_frame() {
  if (SharedFrame frame = queue_.take(position_)) {
    is_seeking_ = false;
    passing_.reset();
    return frame;
  }
  try {
    SharedFrame frame = passing_ ? queue_.take(*passing_) : nullptr;
    if (frame) passing_.reset();
    return frame;
  } catch (const Error&) {
    passing_.reset();  // Nobody wants that frame any more.
    return nullptr;
  }
}

SharedFrame Timeline::played_frame(Playback& playback, double now_seconds) {
  const Trajectory::Count found = count();
  const std::optional<std::size_t> next = after(position_, playback);
  if (!next) {
    playback.plays = !found.is_final;
    return nullptr;
  }
  const double fps = playback.fps_for(found.frames);
  const double period_seconds = static_cast<double>(stride_for(fps)) / fps;
  // Half a refresh early counts as on time, or a jitter in the clock would double some frames.
  constexpr double early_seconds = 0.5 / most_shown_fps;
  const double next_seconds = now_seconds + period_seconds;
  const double due_seconds = std::min(due_seconds_.value_or(next_seconds), next_seconds + early_seconds);
  due_seconds_ = due_seconds;
  if (now_seconds < due_seconds - early_seconds) return nullptr;

  // After a failure, playing goes on from beyond the faulty frame.
  const std::size_t before = std::exchange(position_, *next);
  SharedFrame frame = queue_.take(*next);
  if (!frame) position_ = before;
  if (frame) due_seconds_ = std::max(due_seconds, now_seconds - period_seconds / 2) + period_seconds;
  return frame;
}

Timeline::Following Timeline::follow(const RowState& rows, bool follows) {
  if (!follows) followed_.reset();
  const ParticleIds& particles = *shown_->info().particles;
  if (followed_) {
    for (const Row row : rows.pins) {
      if (particles.id_of(row) != followed_->first) continue;
      const Point position = shown_->position_of(row);
      return {.step = position - std::exchange(followed_->second, position)};
    }
    if (std::ranges::count(rows.absent_pins, followed_->first, &AbsentPin::id) > 0) return {};
    followed_.reset();
  }
  if (!follows || rows.pins.empty()) return {};
  return {
      .centre =
          followed_.emplace(particles.id_of(rows.pins.back()), shown_->position_of(rows.pins.back())).second};
}

}  // namespace nearglow
