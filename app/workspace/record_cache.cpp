#include "app/workspace/record_cache.h"

#include <algorithm>
#include <utility>

namespace nearglow {

void RecordCache::take_within(std::chrono::milliseconds patience) {
  if (!reading_.valid() || reading_.wait_for(patience) != std::future_status::ready) return;
  // More than a tooltip, the pins and their neighbours need at once.
  constexpr std::size_t most_records = 64;
  if (records_.size() == most_records) records_.pop_back();
  try {
    records_.push_front(reading_.get());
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

const std::vector<Cell>* RecordCache::find(Row row) {
  take_within(std::chrono::milliseconds(0));
  const bool may_try = !since_failure_ || since_failure_->seconds() > 2;
  if (may_try && !is_reading() && std::ranges::count(records_, row, &Record::first) == 0) {
    try {
      reading_ =
          std::async(std::launch::async, [table = table_, row] { return Record(row, table->record(row)); });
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
