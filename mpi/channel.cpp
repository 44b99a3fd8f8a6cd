#include "mpi/channel.h"

#include <algorithm>
#include <climits>
#include <mutex>
#include <thread>
#include <utility>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// One thread is inside MPI at a time, so MPI_THREAD_SERIALIZED is enough.
std::mutex mpi_mutex;

enum class Wait { for_data, for_work };

/// A wait for work sleeps for a small share of its length so far, which is all that it can be late by.
void pause_after(double waited_seconds, Wait wait) {
  constexpr double least_seconds = 300e-6;
  constexpr double longest_sleep_seconds = 0.008;
  if (wait == Wait::for_data || waited_seconds < least_seconds) return std::this_thread::yield();
  std::this_thread::sleep_for(
      std::chrono::duration<double>(std::min(waited_seconds / 32, longest_sleep_seconds)));
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test.
void complete(Wait wait, const std::function<void(MPI_Request*)>& start,
              const std::function<void()>& meanwhile = {}) {
  MPI_Request request = MPI_REQUEST_NULL;
  std::unique_lock lock(mpi_mutex);
  start(&request);
  const Stopwatch watch;
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0; lock.lock()) {
    lock.unlock();
    if (meanwhile) meanwhile();
    pause_after(watch.seconds(), wait);
  }
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

/// MPI counts in `int`, so large arrays are counted in items and not in bytes.
class ItemType {
 public:
  explicit ItemType(std::size_t bytes) {
    const std::scoped_lock lock(mpi_mutex);
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  ItemType(const ItemType&) = delete;
  ItemType& operator=(const ItemType&) = delete;
  ~ItemType() {
    const std::scoped_lock lock(mpi_mutex);
    MPI_Type_free(&type_);
  }

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

/// Each rank's part of an array.
struct Parts {
  std::vector<int> counts;
  std::vector<int> offsets;

  void add(Row first, Row count) {
    offsets.push_back(static_cast<int>(first));
    counts.push_back(static_cast<int>(count));
  }

  static Parts between(std::span<const Row> starts) {
    Parts parts;
    for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
      parts.add(starts[rank], starts[rank + 1] - starts[rank]);
    }
    return parts;
  }
};

}  // namespace

Channel::Channel() {
  MPI_Comm_dup(MPI_COMM_WORLD, &communicator_);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &count_);
}

Channel::~Channel() {
  MPI_Comm_free(&communicator_);
}

void Channel::broadcast(std::span<char> bytes) const {
  constexpr std::size_t most_bytes = 1 << 30;
  for (std::size_t done = 0; done < bytes.size(); done += most_bytes) {
    const auto count = static_cast<int>(std::min(bytes.size() - done, most_bytes));
    complete(Wait::for_work, [&](MPI_Request* request) {
      MPI_Ibcast(&bytes[done], count, MPI_BYTE, 0, communicator_, request);
    });
  }
}

std::vector<std::int64_t> Channel::all_gather(std::int64_t own,
                                              const std::function<void()>& meanwhile) const {
  std::vector<std::int64_t> all(count_);
  const auto start = [&](MPI_Request* request) {
    MPI_Iallgather(&own, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, communicator_, request);
  };
  complete(Wait::for_work, start, meanwhile);
  return all;
}

std::string Channel::room_for(std::size_t own_bytes, std::size_t most_bytes) const {
  // With no room for so little, the process ends, and the launcher then ends the job.
  constexpr std::size_t little_bytes = 64 << 10;
  if (most_bytes <= little_bytes) return [&]() noexcept { return std::string(own_bytes, '\0'); }();
  std::string room;
  try {
    room.resize(own_bytes);
  } catch (const std::bad_alloc&) {
    room.clear();
  }
  if (std::ranges::count(all_gather(room.size() == own_bytes ? 1 : 0), 0) > 0)
    throw OutOfMemory("there is no room for the ranks' answers, which take " +
                      format_bytes(static_cast<double>(most_bytes)));
  return room;
}

std::vector<std::string> Channel::gather(std::string own, std::span<const std::int64_t> sizes,
                                         bool to_all) const {
  Parts parts;
  Row total = 0;
  for (int rank = 0; rank < count_; ++rank) {
    const Row size = rank > 0 || to_all ? sizes[rank] : 0;  // Rank 0 need not send to itself.
    parts.add(std::exchange(total, total + size), size);
  }
  if (total > INT_MAX)
    throw OutOfMemory("the ranks' answers take more than the 2 GB that MPI gathers at once");
  std::string all = room_for(to_all || rank_ == 0 ? total : 0, total);
  const auto start = [&](MPI_Request* request) {
    const int count = parts.counts[rank_];
    to_all ? MPI_Iallgatherv(own.data(), count, MPI_BYTE, all.data(), parts.counts.data(),
                             parts.offsets.data(), MPI_BYTE, communicator_, request)
           : MPI_Igatherv(own.data(), count, MPI_BYTE, all.data(), parts.counts.data(), parts.offsets.data(),
                          MPI_BYTE, 0, communicator_, request);
  };
  if (total > 0) complete(Wait::for_data, start);
  std::vector<std::string> of_ranks(count_);
  for (int rank = 0; rank < count_ && !all.empty(); ++rank) {
    of_ranks[rank] = all.substr(parts.offsets[rank], parts.counts[rank]);
  }
  of_ranks[rank_] = std::move(own);
  return of_ranks;
}

void Channel::all_to_all(const void* items, void* received, std::span<const Row> starts,
                         std::size_t item_bytes) const {
  Parts sent = Parts::between(starts);
  const Row own = std::exchange(sent.counts[rank_], 0);
  Parts wanted;
  for (int rank = 0; rank < count_; ++rank) {
    wanted.add(rank * own, rank == rank_ ? 0 : own);
  }
  const ItemType type(item_bytes);
  complete(Wait::for_data, [&](MPI_Request* request) {
    MPI_Ialltoallv(items, sent.counts.data(), sent.offsets.data(), type.get(), received, wanted.counts.data(),
                   wanted.offsets.data(), type.get(), communicator_, request);
  });
}

void Channel::gather(const void* own, void* all, std::span<const Row> starts, std::size_t item_bytes) const {
  const Parts parts = Parts::between(starts);
  const ItemType type(item_bytes);
  complete(Wait::for_data, [&](MPI_Request* request) {
    MPI_Igatherv(rank_ == 0 ? MPI_IN_PLACE : own, parts.counts[rank_], type.get(), all, parts.counts.data(),
                 parts.offsets.data(), type.get(), 0, communicator_, request);
  });
}

}  // namespace nearglow
