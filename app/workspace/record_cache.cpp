#include "app/workspace/record_cache.h"

#include <algorithm>
#include <utility>

#include "dataset/cells.h"

namespace nearglow {

void RecordCache::take_within(std::chrono::milliseconds patience) {
  if (!reading_.valid() || reading_.wait_for(patience) != std::future_status::ready) return;
  // More than a tooltip, the pins and their neighbours need at once.
  constexpr std::size_t most_records = 64;
  if (records_.size() == most_records) records_.pop_back();
  try {
    Record record = reading_.get();
    if (!is_read_outdated_) records_.push_front(std::move(record));
    since_failure_.reset();
  } catch (const std::exception&) {
    fail();
  }
}

void RecordCache::fail() {
  if (!since_failure_) failure_ = std::current_exception();
  since_failure_.emplace();
}

void RecordCache::update() {
  take_within(std::chrono::milliseconds(0));
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void RecordCache::request(std::span<const std::size_t> columns) {
  const auto is_new = [&](std::size_t column) {
    return column < table_->names().size() && !std::ranges::binary_search(columns_, column);
  };
  if (std::ranges::none_of(columns, is_new)) return;
  columns_ = table_->listed_columns();
  for (const std::size_t column : columns) {
    if (is_new(column)) columns_.insert(std::ranges::upper_bound(columns_, column), column);
  }
  records_.clear();
  is_read_outdated_ = true;
}

std::size_t RecordCache::slot_of(std::size_t column) const {
  return std::ranges::lower_bound(columns_, column) - columns_.begin();
}

const std::vector<Cell>* RecordCache::find(Row row) {
  take_within(std::chrono::milliseconds(0));
  const bool may_try = !since_failure_ || since_failure_->seconds() > 2;
  if (may_try && !is_reading() && std::ranges::count(records_, row, &Record::first) == 0) {
    try {
      reading_ = std::async(std::launch::async, [table = table_, row, columns = columns_] {
        return Record(row, cells_in(*table, columns, {&row, 1}));
      });
      is_read_outdated_ = false;
    } catch (const std::system_error&) {
      fail();
    }
    take_within(std::chrono::milliseconds(2));  // Most come from the page cache.
  }
  const auto found = std::ranges::find(records_, row, &Record::first);
  if (found == records_.end()) return nullptr;
  std::rotate(records_.begin(), found, found + 1);
  return &records_.front().second;
}

}  // namespace nearglow
