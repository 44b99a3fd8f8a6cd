#include "core/row_set.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "core/buffer.h"

namespace nearglow {

RowSet::RowSet(Row rows) : rows_(rows) {
  const Row words = (rows + 63) / 64;
  require_host_memory(words, sizeof(std::uint64_t), "a set of rows");
  words_.resize(words);
}

RowSet RowSet::all_of(Row rows) {
  RowSet all(rows);
  std::ranges::fill(all.words_, UINT64_MAX);
  if (rows % 64 != 0) all.words_.back() >>= 64 - rows % 64;
  return all;
}

Row RowSet::count() const {
  Row count = 0;
  for (const std::uint64_t word : words_) {
    if (word != 0) count += std::popcount(word);
  }
  return count;
}

Row RowSet::next(Row first, Row last) const {
  for (Row row = first; row < last; row += 64 - row % 64) {
    const std::uint64_t rest = words_[row / 64] >> row % 64;
    if (rest != 0) return std::min(row + std::countr_zero(rest), last);
  }
  return last;
}

std::vector<Row> RowSet::list(Row first, Row last, std::size_t most) const {
  std::vector<Row> listed;
  for (Row row = first; listed.size() < most && (row = next(row, last)) < last; ++row) {
    listed.push_back(row);
  }
  return listed;
}

void RowSet::unite(const RowSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
}

void RowSet::intersect(const RowSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
}

void RowSet::subtract(const RowSet& other) {
  std::ranges::transform(words_, other.words_, words_.begin(),
                         [](auto ours, auto theirs) { return ours & ~theirs; });
}

}  // namespace nearglow
