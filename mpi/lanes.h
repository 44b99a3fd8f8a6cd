#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/ranks.h"
#include "mpi/channel.h"

namespace nearglow {

/// Carries rank 0's calls to all ranks. The window must draw while a job filters, so several calls can be
/// under way at once, each in a lane: a channel, and on the other ranks a thread.
///
/// Lane 0 joins the ranks' main threads, which alone use the engines. Rank 0 announces every call on one more
/// channel, so that is all that an idle rank polls.
class Lanes final : public Ranks {
 public:
  /// On each rank's main thread.
  explicit Lanes(int ranks_on_machine) : ranks_on_machine_(ranks_on_machine) {}

  int rank() const { return announcements_.rank(); }
  int count() const override { return announcements_.count(); }
  std::vector<std::string> call(std::size_t procedure, std::string arguments,
                                const ProgressRange& progress) override;
  void release(ShardId id) noexcept override;

  /// On rank 0: waits for the calls that are under way, and ends serve(). Later calls throw Cancelled.
  void end(int status);

  /// On the other ranks: answers calls until rank 0 ends, and gives its status.
  int serve();

 private:
  static constexpr std::size_t lane_count = 8;
  struct Announcement;
  class Worker;

  void announce(Announcement announcement);
  std::size_t take_lane();
  void free_lane(std::size_t lane);
  void answer(const Announcement& call, Progress& progress) const;

  int ranks_on_machine_;
  std::thread::id main_thread_ = std::this_thread::get_id();
  Channel announcements_;
  std::array<Channel, lane_count> channels_;

  std::mutex announcing_;
  std::mutex taking_;
  std::condition_variable freed_;
  std::array<bool, lane_count> is_taken_{};
  bool is_ending_ = false;  ///< Guarded by `taking_`.
  bool has_ended_ = false;  ///< Guarded by `announcing_`.
};

}  // namespace nearglow
