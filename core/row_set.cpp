#include "core/row_set.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "core/buffer.h"
#include "core/sharded_rows.h"

namespace nearglow {
namespace {

/// The count of an intersection, of which at least one set is sharded.
Row sharded_common(const RowSet& one, const RowSet& other) {
  const bool is_first = one.sharded() != nullptr;
  return (is_first ? one : other)
      .sharded()
      ->combined(RowSet::Operation::intersect, is_first ? other : one)
      .count();
}

}  // namespace

RowSet::RowSet(Row rows) : rows_(rows) {
  const Row words = (rows + 63) / 64;
  require_host_memory(words, sizeof(std::uint64_t), "a set of rows");
  words_.resize(words);
}

RowSet::RowSet(std::shared_ptr<const ShardedRows> sharded)
    : rows_(sharded->shares()->rows()), sharded_(std::move(sharded)) {}

RowSet RowSet::all_of(Row rows) {
  RowSet all(rows);
  std::ranges::fill(all.words_, UINT64_MAX);
  if (rows % 64 != 0) all.words_.back() >>= 64 - rows % 64;
  return all;
}

RowSet RowSet::resized(Row rows) const {
  RowSet set = all_of(rows);
  for (std::size_t word = 0; word < set.words_.size(); ++word) {
    set.words_[word] &= word < words_.size() ? words_[word] : 0;
  }
  return set;
}

Row RowSet::count() const {
  if (sharded_) return sharded_->count();
  Row count = 0;
  for (const std::uint64_t word : words_) {
    if (word != 0) count += std::popcount(word);
  }
  return count;
}

Row RowSet::next(Row first, Row last) const {
  if (sharded_) {
    const std::vector<Row> found = sharded_->list(first, last, 1);
    return found.empty() ? last : found.front();
  }
  for (Row row = first; row < last; row += 64 - row % 64) {
    const std::uint64_t rest = words_[row / 64] >> row % 64;
    if (rest != 0) return std::min(row + std::countr_zero(rest), last);
  }
  return last;
}

std::vector<Row> RowSet::list(Row first, Row last, std::size_t most) const {
  if (sharded_) return sharded_->list(first, last, most);
  std::vector<Row> listed;
  for (Row row = next(first, last); row < last && listed.size() < most; row = next(row, last)) {
    // A run of members, up to the end of its word.
    const Row run =
        std::min<Row>({Row(std::countr_one(words_[row / 64] >> row % 64)), last - row, most - listed.size()});
    listed.resize(listed.size() + run);
    std::iota(listed.end() - static_cast<std::ptrdiff_t>(run), listed.end(), row);
    row += run;
  }
  return listed;
}

std::vector<Row> RowSet::sample(std::size_t most) const {
  const Row members = count();
  if (members <= most) return list(0, rows_);
  std::vector<Row> places(most);
  for (std::size_t i = 0; i < most; ++i) {
    places[i] = i * (members - 1) / std::max<Row>(most - 1, 1);
  }
  return members_at(places);
}

std::vector<Row> RowSet::members_at(const std::vector<Row>& places) const {
  if (sharded_) return sharded_->members_at(places);
  std::vector<Row> rows;
  rows.reserve(places.size());
  Row word = 0;
  Row before_word = 0;
  for (const Row place : places) {
    while (before_word + std::popcount(words_[word]) <= place) {
      before_word += std::popcount(words_[word++]);
    }
    std::uint64_t bits = words_[word];
    for (Row skipped = before_word; skipped < place; ++skipped) {
      bits &= bits - 1;
    }
    rows.push_back(64 * word + std::countr_zero(bits));
  }
  return rows;
}

void RowSet::combine(Operation operation, const RowSet& other) {
  if (!sharded_ && other.sharded_) *this = joined_rows(shards_of(this, other.sharded_->shares()));
  if (sharded_) return void(*this = sharded_->combined(operation, other));
  const auto apply = [&](auto to_words) {
    std::ranges::transform(words_, other.words_, words_.begin(), to_words);
  };
  if (operation == Operation::unite) apply(std::bit_or());
  if (operation == Operation::intersect) apply(std::bit_and());
  if (operation == Operation::subtract) apply([](auto ours, auto theirs) { return ours & ~theirs; });
}

bool RowSet::overlaps(const RowSet& other) const {
  if (sharded_ || other.sharded_) return sharded_common(*this, other) > 0;
  return std::transform_reduce(words_.begin(), words_.end(), other.words_.begin(), std::uint64_t{0},
                               std::bit_or(), std::bit_and()) != 0;
}

bool RowSet::operator==(const RowSet& other) const {
  if (rows_ != other.rows_) return false;
  if (sharded_ || other.sharded_) return count() == other.count() && sharded_common(*this, other) == count();
  return words_ == other.words_;
}

}  // namespace nearglow
