#include "core/sharded_rows.h"

#include <numeric>

#include "core/rank_calls.h"

namespace nearglow {
namespace {

using RowsShard = Shard<const RowSet>;
using Words = std::vector<std::uint64_t>;

Row count_shard(Rank& /*rank*/, RowsShard rows) {
  return rows->count();
}

std::vector<Row> numbered_in_whole(std::vector<Row> rows, const Rank& rank) {
  std::ranges::for_each(rows, [&](Row& row) { row += rank.rows.first; });
  return rows;
}

std::vector<Row> list_shard(Rank& rank, RowsShard rows, RowRange range, std::size_t most) {
  const RowRange own = rank.rows.part_of(range);
  return numbered_in_whole(rows->list(own.first, own.end(), most), rank);
}

std::vector<Row> members_of_shard(Rank& rank, RowsShard rows, const std::vector<Row>& places,
                                  const std::vector<Row>& counts_before) {
  return numbered_in_whole(rows->members_at(rows_in_share(places, range_at(counts_before, rank.number))),
                           rank);
}

SharedRows combine_shards(Rank& /*rank*/, RowsShard one, RowSet::Operation operation, RowsShard other) {
  auto result = std::make_shared<RowSet>(*one);
  result->combine(operation, *other);
  return result;
}

Words words_of_shard(Rank& rank, RowsShard rows, int sender) {
  if (rank.number != sender) return {};
  return {rows->words().begin(), rows->words().end()};
}

void keep_words(Rank& rank, RowsShard rows, int receiver, const Words& words) {
  if (rank.number != receiver) return;
  const auto own = std::make_shared<RowSet>(rank.rows.count);
  std::ranges::copy(words, own->words().begin());
  rows.keep(own);
}

/// The bits of some rows, moved down to start at bit 0.
Words words_within(const RowSet& whole, RowRange range) {
  const std::span all = whole.words().subspan(range.first / 64);
  const Row shift = range.first % 64;
  Words words((range.count + 63) / 64);
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = all[i] >> shift | (shift > 0 && i + 1 < all.size() ? all[i + 1] << (64 - shift) : 0);
  }
  if (range.count % 64 != 0) words.back() &= UINT64_MAX >> (64 - range.count % 64);
  return words;
}

void add_words(RowSet& whole, Row first, const Words& words) {
  const std::span all = whole.words().subspan(first / 64);
  const Row shift = first % 64;
  for (std::size_t i = 0; i < words.size(); ++i) {
    all[i] |= words[i] << shift;
    if (shift > 0 && i + 1 < all.size()) all[i + 1] |= words[i] >> (64 - shift);
  }
}

}  // namespace

ShardedRows::ShardedRows(Sharded<const RowSet> shards) : shards_(std::move(shards)), counts_before_{0} {
  const std::vector<Row> counts = call_ranks<count_shard>(*shares(), shards_);
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(counts_before_));
}

std::vector<Row> ShardedRows::list(Row first, Row last, std::size_t most) const {
  std::vector<Row> listed;
  // One rank is asked at a time, since the first nearly always has all that is wanted.
  for (int rank = 0; rank < shares()->count() && listed.size() < most && first < last; ++rank) {
    const RowRange share = shares()->of(rank);
    RowRange range = share.part_of({first, last - first});
    range.first += share.first;
    const Row members = counts_before_[rank + 1] - counts_before_[rank];
    if (range.count == 0 || members == 0) continue;
    std::vector<Row> some(members == share.count ? std::min<Row>(range.count, most - listed.size()) : 0);
    std::iota(some.begin(), some.end(), range.first);
    if (some.empty()) some = call_ranks<list_shard>(*shares(), shards_, range, most - listed.size())[rank];
    listed.insert(listed.end(), some.begin(), some.end());
  }
  return listed;
}

std::vector<Row> ShardedRows::members_at(const std::vector<Row>& places) const {
  return concatenated(call_ranks<members_of_shard>(*shares(), shards_, places, counts_before_));
}

RowSet ShardedRows::combined(RowSet::Operation operation, const RowSet& other) const {
  return joined_rows(make_shards<combine_shards>(shares(), shards_, operation, shards_of(&other, shares())));
}

RowSet ShardedRows::gathered() const {
  RowSet whole(shares()->rows());
  for (int rank = 0; rank < shares()->count(); ++rank) {
    add_words(whole, shares()->of(rank).first, call_ranks<words_of_shard>(*shares(), shards_, rank)[rank]);
  }
  return whole;
}

Sharded<const RowSet> shards_of(const RowSet* rows, const SharedShares& shares) {
  if (rows == nullptr) return {};
  if (const ShardedRows* sharded = rows->sharded()) {
    if (sharded->shares()->starts() != shares->starts())
      throw std::logic_error("the rows are of other shares");
    return sharded->shards();
  }
  Sharded<const RowSet> shards(shares);
  for (int rank = 0; rank < shares->count(); ++rank) {
    call_ranks<keep_words>(*shares, shards, rank, words_within(*rows, shares->of(rank)));
  }
  return shards;
}

SharedRows scattered(const SharedRows& rows, const SharedShares& shares) {
  return rows ? std::make_shared<const RowSet>(joined_rows(shards_of(rows.get(), shares))) : nullptr;
}

}  // namespace nearglow
