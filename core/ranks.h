#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/positions.h"
#include "core/progress_range.h"

/// The processes of an MPI job, as the rest of the program sees them. Rank 0 runs the program, and calls
/// procedures that all ranks run, each on its own rows. mpi/ implements both classes.
namespace nearglow {

/// One process's part in a call. All ranks must call the same collectives in the same order. all_gather
/// throws Cancelled if another rank has left the procedure, so it must precede each of the others.
class Rank {
 public:
  Rank(int own_number, int of_count, const ProgressRange& own_progress)
      : number(own_number), count(of_count), progress(own_progress) {}
  virtual ~Rank() = default;

  int number;
  int count;
  int on_machine = 1;  ///< How many ranks share this one's memory.
  ProgressRange progress;
  RowRange rows;  ///< Its share of the set that the call is about.

  virtual std::vector<std::string> all_gather(std::string own) = 0;

  /// Rank r gets the items from `starts[r]` to `starts[r + 1]` of every other rank. `received` has room for
  /// them in the order of the ranks, and this rank's own place in it is left alone.
  virtual void all_to_all(const void* items, void* received, std::span<const Row> starts,
                          std::size_t item_bytes) = 0;

  /// Copies every other rank's `own` items into `all` on rank 0, from `starts[r]` on.
  virtual void gather(const void* own, void* all, std::span<const Row> starts, std::size_t item_bytes) = 0;
};

/// Every rank's value, or only `own` if `rank` is null.
template <class Value>
std::vector<Value> all_values(Rank* rank, const Value& own) {
  static_assert(std::is_trivially_copyable_v<Value> && !std::is_same_v<Value, bool>);
  if (rank == nullptr) return {own};
  std::vector<Value> values;
  for (const std::string& bytes : rank->all_gather({reinterpret_cast<const char*>(&own), sizeof own})) {
    std::memcpy(&values.emplace_back(), bytes.data(), sizeof own);
  }
  return values;
}

/// Whether something holds on any rank, or only here if `rank` is null.
inline bool on_any_rank(Rank* rank, bool holds_here) {
  return std::ranges::count(all_values(rank, static_cast<char>(holds_here)), 1) > 0;
}

/// Takes serialised arguments and gives a serialised result.
using Procedure = std::string (*)(Rank&, std::string);

/// Every procedure of the program. They register before main(), so all ranks number them alike.
std::vector<Procedure>& procedures();

/// Names an object of which each rank keeps a shard. 0 names none.
using ShardId = std::uint64_t;

/// Rank 0's side. Any of its threads may use it.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int count() const = 0;

  /// Runs a procedure on all ranks and returns their results. `progress` follows rank 0, and cancels them
  /// all. If any fail, it throws the error of the lowest.
  virtual std::vector<std::string> call(std::size_t procedure, std::string arguments,
                                        const ProgressRange& progress) = 0;

  /// Has every rank drop its shard.
  virtual void release(ShardId id) noexcept = 0;
};

}  // namespace nearglow
