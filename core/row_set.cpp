#include "core/row_set.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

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

RowSet RowSet::resized(Row rows) const {
  RowSet set = all_of(rows);
  for (std::size_t word = 0; word < set.words_.size(); ++word) {
    set.words_[word] &= word < words_.size() ? words_[word] : 0;
  }
  return set;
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
  std::vector<Row> rows(most);
  Row word = 0;
  Row before_word = 0;
  for (std::size_t i = 0; i < most; ++i) {
    const Row rank = i * (members - 1) / std::max<Row>(most - 1, 1);
    while (before_word + std::popcount(words_[word]) <= rank) {
      before_word += std::popcount(words_[word++]);
    }
    std::uint64_t bits = words_[word];
    for (Row skipped = before_word; skipped < rank; ++skipped) {
      bits &= bits - 1;
    }
    rows[i] = 64 * word + std::countr_zero(bits);
  }
  return rows;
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
