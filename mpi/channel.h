#pragma once

#include <mpi.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// A communicator of all ranks, and its collectives. One thread of each rank may use it at a time, while
/// others use other channels.
///
/// MPI's blocking calls spin. These start the nonblocking form and poll it: those that wait for a rank's work
/// sleep between polls, and those that only move data do not.
class Channel {
 public:
  /// All ranks must make their channels in the same order, before other threads use any.
  Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  int rank() const { return rank_; }
  int count() const { return count_; }

  /// From rank 0.
  void broadcast(std::span<char> bytes) const;

  /// Every rank's number. It calls `meanwhile`, if given, as it waits.
  std::vector<std::int64_t> all_gather(std::int64_t own, const std::function<void()>& meanwhile = {}) const;

  // The rest only move data, so all ranks should have arrived.

  /// Every rank's bytes, given their sizes. Unless `to_all`, only rank 0 gets them. If they are too many, or
  /// some rank has no room for them, all throw OutOfMemory.
  std::vector<std::string> gather(std::string own, std::span<const std::int64_t> sizes, bool to_all) const;

  /// As Rank's.
  void all_to_all(const void* items, void* received, std::span<const Row> starts,
                  std::size_t item_bytes) const;
  void gather(const void* own, void* all, std::span<const Row> starts, std::size_t item_bytes) const;

 private:
  /// All ranks throw OutOfMemory if any has no room, since the others would wait for it.
  std::string room_for(std::size_t own_bytes, std::size_t most_bytes) const;

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int count_ = 0;
};

}  // namespace nearglow
