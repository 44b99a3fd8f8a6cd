#include "mpi/lanes.h"

#include <tbb/concurrent_queue.h>

#include "core/shards.h"
#include "mpi/call.h"

namespace nearglow {

/// It has one size, since a broadcast's receivers must know that.
struct Lanes::Announcement {
  enum class Kind { call, cancel, release, end };

  Kind kind = Kind::end;
  std::size_t lane = 0;
  std::uint64_t subject = 0;  ///< A procedure's number, a ShardId or an exit status.
  std::size_t argument_bytes = 0;
  /// Room for those of a frame's calls. Any more follow on the lane's channel.
  std::array<char, 992> first_arguments{};

  std::span<char> bytes() { return {reinterpret_cast<char*>(this), sizeof *this}; }
  std::size_t first_bytes() const { return std::min(argument_bytes, first_arguments.size()); }
};

/// The thread that answers one lane's calls.
class Lanes::Worker {
 public:
  explicit Worker(const Lanes& lanes) : thread_([this, &lanes] { work(lanes); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    queue_.push({});
    thread_.join();
  }

  void start(const Announcement& call) {
    latest_ = std::make_shared<Progress>();
    queue_.push({call, latest_});
  }
  void cancel() const { latest_->cancel(); }

 private:
  struct Work {
    Announcement call;
    std::shared_ptr<Progress> progress;  ///< Null ends the thread.
  };

  void work(const Lanes& lanes) {
    for (Work next; queue_.pop(next), next.progress;) {
      lanes.answer(next.call, *next.progress);
    }
  }

  tbb::concurrent_bounded_queue<Work> queue_;
  std::shared_ptr<Progress> latest_;
  std::thread thread_;
};

void Lanes::announce(Announcement announcement) {
  const std::scoped_lock lock(announcing_);
  if (has_ended_) return;
  announcements_.broadcast(announcement.bytes());
  has_ended_ = announcement.kind == Announcement::Kind::end;
}

std::size_t Lanes::take_lane() {
  const std::span usable = std::this_thread::get_id() == main_thread_ ? std::span(is_taken_).first(1)
                                                                      : std::span(is_taken_).subspan(1);
  std::unique_lock lock(taking_);
  freed_.wait(lock, [&] { return is_ending_ || std::ranges::count(usable, false) > 0; });
  if (is_ending_) throw Cancelled();
  bool& is_taken = *std::ranges::find(usable, false);
  is_taken = true;
  return &is_taken - is_taken_.data();
}

void Lanes::free_lane(std::size_t lane) {
  const std::scoped_lock lock(taking_);
  is_taken_.at(lane) = false;
  freed_.notify_all();
}

std::vector<std::string> Lanes::call(std::size_t procedure, std::string arguments,
                                     const ProgressRange& progress) {
  const std::size_t lane = take_lane();
  const auto free = [lane](Lanes* lanes) { lanes->free_lane(lane); };
  const std::unique_ptr<Lanes, decltype(free)> while_calling(this, free);

  Announcement call{Announcement::Kind::call, lane, procedure, arguments.size()};
  arguments.copy(call.first_arguments.data(), call.first_bytes());
  announce(call);
  channels_.at(lane).broadcast(std::span(arguments).subspan(call.first_bytes()));
  // Main threads hear no announcement while they answer a call.
  std::function<void()> stop_others;
  if (lane > 0) stop_others = [&] { announce({Announcement::Kind::cancel, lane}); };
  return run_call(channels_.at(lane), ranks_on_machine_, procedures().at(procedure), std::move(arguments),
                  progress, stop_others);
}

void Lanes::release(ShardId id) noexcept {
  announce({Announcement::Kind::release, 0, id});
  drop_shard(id);
}

void Lanes::end(int status) {
  std::unique_lock lock(taking_);
  is_ending_ = true;
  freed_.notify_all();
  freed_.wait(lock, [&] { return std::ranges::count(is_taken_, true) == 0; });
  announce({Announcement::Kind::end, 0, static_cast<std::uint64_t>(status)});
}

void Lanes::answer(const Announcement& call, Progress& progress) const {
  std::string arguments(call.first_arguments.data(), call.first_bytes());
  arguments.resize(call.argument_bytes);
  const Channel& channel = channels_.at(call.lane);
  channel.broadcast(std::span(arguments).subspan(call.first_bytes()));
  run_call(channel, ranks_on_machine_, procedures().at(call.subject), std::move(arguments),
           ProgressRange(progress));
}

int Lanes::serve() {
  using Kind = Announcement::Kind;
  std::array<std::optional<Worker>, lane_count> workers;
  while (true) {
    Announcement next;
    announcements_.broadcast(next.bytes());
    std::optional<Worker>& worker = workers.at(next.lane);
    if (next.kind == Kind::end) return static_cast<int>(next.subject);
    if (next.kind == Kind::release) drop_shard(next.subject);
    if (next.kind == Kind::cancel) worker.value().cancel();
    if (next.kind != Kind::call) continue;
    if (Progress unwatched; next.lane == 0) {
      answer(next, unwatched);
    } else {
      (worker ? *worker : worker.emplace(*this)).start(next);
    }
  }
}

}  // namespace nearglow
