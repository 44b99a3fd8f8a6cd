#pragma once

#include <deque>
#include <future>

#include "dataset/table.h"

namespace nearglow {

/// Reads the records of a table on disk on another thread, so that a frame never waits for one.
class RecordCache {
 public:
  explicit RecordCache(std::shared_ptr<const Table> table) : table_(std::move(table)) {}

  /// Null until it has been read, and if it cannot be. It is valid until the next call.
  const std::vector<Cell>* find(Row row);

  /// Whether a record was missed, and may be there in a later frame.
  bool is_reading() const { return reading_.valid() || failure_; }

  /// Takes in a read that has ended. Throws what that threw, and then reads no more.
  void update();

 private:
  using Record = std::pair<Row, std::vector<Cell>>;

  void take_within(std::chrono::milliseconds patience);

  std::shared_ptr<const Table> table_;  ///< Null once a read has failed.
  std::deque<Record> records_;
  std::future<Record> reading_;
  std::exception_ptr failure_;
};

}  // namespace nearglow
