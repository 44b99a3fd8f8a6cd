#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// Tests a row's bit in RowSet::words().
NEARGLOW_PORTABLE bool has_row(std::span<const std::uint64_t> words, Row row) {
  return (words[row / 64] >> row % 64 & 1) != 0;
}

class ShardedRows;

/// A bitset over a source's rows. Threads may modify it concurrently if no two share a 64-row word.
///
/// The bits of a sharded set lie with the ranks that have its rows. It has no words() here, and cannot be
/// resized or have single rows added.
class RowSet {
 public:
  enum class Operation { unite, intersect, subtract };

  /// An empty set over `rows` rows. Throws OutOfMemory.
  explicit RowSet(Row rows);

  explicit RowSet(std::shared_ptr<const ShardedRows> sharded);

  static RowSet all_of(Row rows);

  /// The same members for a source of another size, less those that it lacks.
  RowSet resized(Row rows) const;

  /// How many rows the source has.
  Row rows() const { return rows_; }
  /// How many of them are in the set.
  Row count() const;

  bool contains(Row row) const { return sharded_ ? next(row, row + 1) == row : has_row(words_, row); }
  void add(Row row) { words_[row / 64] |= std::uint64_t{1} << row % 64; }
  /// For threads that may share a word.
  void add_atomically(Row row) {
    std::atomic_ref(words_[row / 64]).fetch_or(std::uint64_t{1} << row % 64, std::memory_order_relaxed);
  }

  /// The first member in [first, last), or `last` if there is none.
  Row next(Row first, Row last) const;

  /// The members in [first, last), truncated to `most`.
  std::vector<Row> list(Row first, Row last, std::size_t most = SIZE_MAX) const;

  /// All members or, if there are more than `most`, that many at even steps from the first to the last.
  std::vector<Row> sample(std::size_t most) const;

  /// The members that have so many others before them. `places` must be ascending, and less than count().
  std::vector<Row> members_at(const std::vector<Row>& places) const;

  /// The other set must be of the same source.
  void combine(Operation operation, const RowSet& other);
  void unite(const RowSet& other) { combine(Operation::unite, other); }
  void intersect(const RowSet& other) { combine(Operation::intersect, other); }
  void subtract(const RowSet& other) { combine(Operation::subtract, other); }
  bool overlaps(const RowSet& other) const;

  /// Bit i of word w is row 64 w + i. The bits past the last row are 0.
  std::span<const std::uint64_t> words() const { return words_; }
  std::span<std::uint64_t> words() { return words_; }

  /// Null unless it is sharded.
  const ShardedRows* sharded() const { return sharded_.get(); }

  bool operator==(const RowSet& other) const;

 private:
  Row rows_;
  std::vector<std::uint64_t> words_;
  std::shared_ptr<const ShardedRows> sharded_;
};

using SharedRows = std::shared_ptr<const RowSet>;

}  // namespace nearglow
