#pragma once

#include <deque>
#include <future>
#include <optional>

#include "core/stopwatch.h"
#include "dataset/table.h"

namespace nearglow {

/// Reads the records of a table on disk on another thread, so that a frame never waits for one.
class RecordCache {
 public:
  explicit RecordCache(std::shared_ptr<const Table> table)
      : table_(std::move(table)), columns_(table_->listed_columns()) {}

  /// Has the records hold these columns too, if they are on request.
  void request(std::span<const std::size_t> columns);

  /// Null until it has been read, and if it cannot be. It is valid until the next call.
  const std::vector<Cell>* find(Row row);

  /// Where a record has a column, which must be listed or requested.
  std::size_t slot_of(std::size_t column) const;

  /// Whether a record was missed, and may be there in a later frame.
  bool is_reading() const { return reading_.valid() || failure_; }

  /// Takes in a read that has ended. Throws what that threw, unless the read before it failed too.
  void update();

 private:
  using Record = std::pair<Row, std::vector<Cell>>;

  void take_within(std::chrono::milliseconds patience);
  void fail();

  std::shared_ptr<const Table> table_;
  std::vector<std::size_t> columns_;  ///< Ascending.
  std::deque<Record> records_;
  std::future<Record> reading_;
  bool is_read_outdated_ = false;  ///< It lacks a column that has been requested since.
  std::exception_ptr failure_;
  std::optional<Stopwatch> since_failure_;  ///< Reads pause for a while after one.
};

}  // namespace nearglow
