#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "app/workspace/time/frame.h"
#include "io/frames/frame_loader.h"

namespace nearglow {

/// Reads frames ahead on threads of its own, and keeps those last used for as long as they fit its budget.
class FrameQueue {
 public:
  FrameQueue(const SharedFrame& shown, std::uint64_t budget_bytes, int workers);
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;
  ~FrameQueue();

  /// How many frames fit beside the one on show. It is at least 1.
  std::size_t room() const;

  /// Has these frames read, the most urgent first, and made by the recipe of the one that is `shown`. Work on
  /// any others stops.
  void want(std::vector<std::size_t> numbers, const SharedFrame& shown);

  /// Null until the frame is ready. If it could not be read this throws why, and wanting it tries again.
  SharedFrame take(std::size_t number);

  /// The frame by any recipe, or null. It does not count as a use.
  SharedFrame peek(std::size_t number) const;

  /// Waits up to this long for a frame that is wanted and not ready.
  void wait(double seconds);

 private:
  struct Slot {
    SharedFrame frame;
    std::exception_ptr failure;
    std::shared_ptr<Progress> reading;  ///< While a worker has it.
    std::uint64_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  void work();
  void stop();

  // These need the lock.
  bool is_ready(const Slot& slot) const { return slot.frame && slot.frame->recipe == shown_->recipe; }
  bool is_wanted(std::size_t number) const { return std::ranges::count(wanted_, number) > 0; }
  std::optional<std::size_t> next_to_read() const;
  void store(Slot& slot, SharedFrame frame);
  /// The caller frees them once it has let go of the lock.
  std::vector<SharedFrame> evict();

  const FrameLoader loader_;
  const std::uint64_t budget_bytes_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::size_t, Slot> slots_;
  std::vector<std::size_t> wanted_;
  SharedFrame shown_;
  std::uint64_t held_bytes_ = 0;
  std::uint64_t frame_bytes_ = 0;  ///< Of the last that was read.
  std::uint64_t uses_ = 0;
  bool stops_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace nearglow
