#include "core/shards.h"

#include <atomic>
#include <map>
#include <mutex>

#include "core/rank_calls.h"

namespace nearglow {
namespace {

/// A shard is destroyed outside the lock, since that may take long.
struct ShardStore {
  std::mutex mutex;
  std::map<ShardId, std::shared_ptr<void>> shards;
};

ShardStore& shard_store() {
  static auto* const store = new ShardStore;  // A load that was abandoned may use it while the program exits.
  return *store;
}

void keep_share(Rank& rank, Shard<RowRange> share, const std::vector<Row>& starts) {
  share.keep(std::make_shared<RowRange>(range_at(starts, rank.number)));
}

}  // namespace

std::vector<Procedure>& procedures() {
  static std::vector<Procedure> all;
  return all;
}

std::shared_ptr<void> find_shard(ShardId id) {
  const std::scoped_lock lock(shard_store().mutex);
  const auto found = shard_store().shards.find(id);
  return found != shard_store().shards.end() ? found->second : nullptr;
}

void keep_shard(ShardId id, std::shared_ptr<void> shard) {
  const std::scoped_lock lock(shard_store().mutex);
  shard_store().shards[id].swap(shard);
}

void drop_shard(ShardId id) {
  const std::shared_ptr<void> dropped = find_shard(id);
  const std::scoped_lock lock(shard_store().mutex);
  shard_store().shards.erase(id);
}

void drop_all_shards() {
  std::map<ShardId, std::shared_ptr<void>> dropped;
  {
    const std::scoped_lock lock(shard_store().mutex);
    dropped.swap(shard_store().shards);
  }
  while (!dropped.empty())
    dropped.erase(std::prev(dropped.end()));
}

ShardOwner::ShardOwner(Ranks& ranks) : ranks_(ranks) {
  static std::atomic<ShardId> last_id = 0;
  id_ = ++last_id;
}

std::vector<Row> even_starts(Row count, int parts) {
  std::vector<Row> starts;
  for (Row part = 0; part <= static_cast<Row>(parts); ++part) {
    starts.push_back(count / parts * part + std::min(count % parts, part));
  }
  return starts;
}

Shares::Shares(Ranks& all_ranks, std::vector<Row> starts)
    : ShardOwner(all_ranks), starts_(std::move(starts)) {
  if (!starts_.empty()) call_ranks<keep_share>(*this, Shard<RowRange>{id()}, starts_);
  starts_.resize(count() + 1);
}

Row Shares::largest() const {
  Row most = 0;
  for (int rank = 0; rank < count(); ++rank) {
    most = std::max(most, of(rank).count);
  }
  return most;
}

std::vector<Row> rows_in_share(std::span<const Row> rows, RowRange share) {
  std::vector<Row> own;
  for (const Row row : rows) {
    if (share.contains(row)) own.push_back(row - share.first);
  }
  return own;
}

}  // namespace nearglow
