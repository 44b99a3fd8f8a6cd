#pragma once

#include <future>

#include "app/workspace/time/frame_queue.h"
#include "app/workspace/time/playback.h"
#include "app/workspace/time/trails.h"
#include "io/frames/trajectory.h"

namespace nearglow {

/// Decides which frame of a trajectory is on show, and has the next ones ready. No function waits for a file.
class Timeline {
 public:
  /// In a window it counts the frames meanwhile. Elsewhere it knows only those that have been found.
  Timeline(std::shared_ptr<const FileSource> shown, const RowState& rows, std::uint64_t budget_bytes,
           bool is_interactive);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() { counting_.cancel(); }

  const Frame& shown() const { return *shown_; }
  Trajectory::Count count() const { return shown_->info().trajectory->count(); }
  const Trails& trails() const { return trails_; }

  /// The frame that was last asked for, which may be still to come, or faulty.
  std::size_t position() const { return position_; }

  /// These stay within the frames that have been found. Steps go round if the trajectory `loops`.
  void seek(std::size_t frame);
  void step(int frames, bool loops);

  /// Whether a frame that was asked for, or one that a trail needs, is still to come.
  bool is_seeking() const { return is_seeking_ || !trail_frames_.empty(); }
  /// Waits a little for that.
  void wait() { queue_.wait(0.1); }

  /// Takes in what the user has changed, and has the frames that will be needed read.
  void prepare(const RowState& rows, const Playback& playback);

  /// The frame that should replace the one on show now, or null. Playing slows down, and skips nothing, if
  /// reading cannot keep up. It stops at the end, and at a frame that cannot be read, whose error is thrown.
  SharedFrame next_frame(Playback& playback, double now_seconds);

  /// Call it once that frame is on show.
  void arrive(SharedFrame frame) { shown_ = std::move(frame); }

  /// How far the followed pin has moved since the last call. For a new one, `centre` is where it is.
  struct Following {
    std::optional<Point> centre;
    Point step{0.0};
  };
  Following follow(const RowState& rows, bool follows);

 private:
  /// The frame that playing goes to from this one.
  std::optional<std::size_t> after(std::size_t frame, const Playback& playback) const;
  SharedFrame sought_frame();
  SharedFrame played_frame(Playback& playback, double now_seconds);
  void extend_trails(const RowState& rows, const Playback& playback);

  SharedFrame shown_;
  FrameQueue queue_;
  Trails trails_;
  std::size_t position_;
  bool is_seeking_ = false;
  /// While the user scrubs, an earlier position that is shown on the way, so that the picture keeps moving.
  std::optional<std::size_t> passing_;
  std::optional<double> due_seconds_;      ///< Of the next frame, while playing.
  std::vector<std::size_t> trail_frames_;  ///< Those that are being read for the trails.
  std::optional<std::pair<ParticleId, Point>> followed_;
  Progress counting_;
  std::future<void> counter_;
};

}  // namespace nearglow
