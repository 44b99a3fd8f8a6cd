#include "mpi/call.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <climits>
#include <utility>

#include "io/bytes/file_error.h"

namespace nearglow {
namespace {

/// Every exchange of bytes starts with an all-gather of their sizes. A rank that has left the procedure gives
/// its size complemented, so one that fails meets the others at their next collective, and none waits for
/// ever.
constexpr bool has_left(std::int64_t size) {
  return size < 0;
}

/// All ranks have the same starts, so all throw.
void require_countable_items(std::span<const Row> starts) {
  if (starts.back() > INT_MAX) throw OutOfMemory("there are more items than MPI can move at once");
}

class MpiRank final : public Rank {
 public:
  MpiRank(const Channel& channel, const ProgressRange& own_progress, std::function<void()> meanwhile)
      : Rank(channel.rank(), channel.count(), own_progress),
        channel_(channel),
        meanwhile_(std::move(meanwhile)) {}

  std::vector<std::string> all_gather(std::string own) override {
    const std::vector<std::int64_t> sizes = channel_.all_gather(std::ssize(own), meanwhile_);
    if (std::ranges::any_of(sizes, has_left)) throw Cancelled();
    return channel_.gather(std::move(own), sizes, /*to_all=*/true);
  }

  void all_to_all(const void* items, void* received, std::span<const Row> starts,
                  std::size_t item_bytes) override {
    require_countable_items(starts);
    channel_.all_to_all(items, received, starts, item_bytes);
  }

  void gather(const void* own, void* all, std::span<const Row> starts, std::size_t item_bytes) override {
    require_countable_items(starts);
    channel_.gather(own, all, starts, item_bytes);
  }

  /// Waits for all ranks to leave the procedure, and gives their replies to rank 0.
  std::vector<std::string> finish(std::string reply) {
    std::vector<std::int64_t> sizes;
    do {
      sizes = channel_.all_gather(~std::ssize(reply), meanwhile_);
    } while (!std::ranges::all_of(sizes, has_left));
    std::ranges::transform(sizes, sizes.begin(), std::bit_not());
    return channel_.gather(std::move(reply), sizes, /*to_all=*/false);
  }

 private:
  const Channel& channel_;
  std::function<void()> meanwhile_;
};

/// The last byte of a reply. The bytes before it are the result, or an error's message.
enum class Outcome : char { result, cancelled, out_of_memory, usage_error, file_error, error };

std::string reply_of(Procedure procedure, Rank& rank, std::string arguments) {
  const auto ending = [](std::string bytes, Outcome outcome) {
    return std::move(bytes) + static_cast<char>(outcome);
  };
  try {
    // A thread that waits in one of the procedure's loops must not take up other work that makes a call.
    return ending(tbb::this_task_arena::isolate([&] { return procedure(rank, std::move(arguments)); }),
                  Outcome::result);
  } catch (const Cancelled&) {
    return ending("", Outcome::cancelled);
  } catch (const OutOfMemory& error) {
    return ending(error.what(), Outcome::out_of_memory);
  } catch (const std::bad_alloc&) {
    return ending("out of memory", Outcome::out_of_memory);
  } catch (const UsageError& error) {
    return ending(error.what(), Outcome::usage_error);
  } catch (const FileError& error) {
    return ending(error.what(), Outcome::file_error);
  } catch (const std::exception& error) {
    return ending(error.what(), Outcome::error);
  }
}

Outcome outcome_of(const std::string& reply) {
  return static_cast<Outcome>(reply.back());
}

std::vector<std::string> results_in(std::vector<std::string> replies) {
  bool is_cancelled = false;
  for (std::size_t rank = 0; rank < replies.size(); ++rank) {
    std::string& reply = replies[rank];
    const Outcome outcome = outcome_of(reply);
    reply.pop_back();
    if (outcome == Outcome::out_of_memory) throw OutOfMemory(fmt::format("{} on rank {}", reply, rank));
    if (outcome == Outcome::usage_error) throw UsageError(reply);
    if (outcome == Outcome::file_error) throw FileError(reply);
    if (outcome == Outcome::error) throw Error(reply);
    is_cancelled = is_cancelled || outcome == Outcome::cancelled;
  }
  if (is_cancelled) throw Cancelled();
  return replies;
}

}  // namespace

std::vector<std::string> run_call(const Channel& channel, int ranks_on_machine, Procedure procedure,
                                  std::string arguments, const ProgressRange& progress,
                                  const std::function<void()>& stop_others) {
  bool has_stopped = !stop_others;
  const auto stop = [&] {
    if (!std::exchange(has_stopped, true)) stop_others();
  };
  MpiRank rank(channel, progress, [&] {
    try {
      progress.check();
    } catch (const Cancelled&) {
      stop();
    }
  });
  rank.on_machine = ranks_on_machine;
  std::string reply = reply_of(procedure, rank, std::move(arguments));
  if (outcome_of(reply) != Outcome::result) stop();
  try {
    std::vector<std::string> replies = rank.finish(std::move(reply));
    if (rank.number == 0) return results_in(std::move(replies));
  } catch (const OutOfMemory&) {
    if (rank.number == 0) throw;
  }
  return {};
}

}  // namespace nearglow
