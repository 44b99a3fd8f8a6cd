// The functions of ParticleIds for ids that lie with the ranks.
#include "core/hash.h"
#include "core/rank_calls.h"
#include "core/sharded_rows.h"
#include "dataset/particle_ids.h"
#include "dataset/sharded_table.h"

namespace nearglow {
namespace {

using IdsShard = Shard<const ParticleIds>;

/// Gives the id that row 0 of the whole would have, if the rank's ids count up.
std::optional<ParticleId> read_ids(Rank& rank, IdsShard shard, Shard<const Table> table,
                                   std::optional<std::size_t> id_column) {
  shard.keep(std::make_shared<const ParticleIds>(*table, id_column, rank.progress));
  if (!shard->counts_up()) return std::nullopt;
  return shard->id_of(0) - rank.rows.first;
}

std::vector<ParticleId> id_in_shard(Rank& rank, IdsShard ids, Row row) {
  if (!rank.rows.contains(row)) return {};
  return {ids->id_of(row - rank.rows.first)};
}

/// Each id is sent to the rank that its hash names, so equal ones meet.
char find_repeats(Rank& rank, IdsShard shard) {
  const ParticleIds& ids = *shard;
  const auto receiver_of = [&](Row row) { return hash_of_row(ids.id_of(row)) % rank.count; };
  std::vector<Row> counts(rank.count);
  for (Row row = 0; row < ids.rows(); ++row) {
    ++counts[receiver_of(row)];
  }
  const std::vector<std::vector<Row>> all_counts = all_gathered(&rank, counts);
  const Row room = std::ranges::max(concatenated(all_counts));
  Buffer<ParticleId> sent(room * rank.count, "comparing the ids");
  Buffer<ParticleId> received(sent.size(), "comparing the ids");
  std::vector<Row> next = even_starts(sent.size(), rank.count);
  for (Row row = 0; row < ids.rows(); ++row) {
    sent[next[receiver_of(row)]++] = ids.id_of(row);
  }
  rank.all_gather({});
  rank.all_to_all(sent.data(), received.data(), even_starts(sent.size(), rank.count), sizeof(ParticleId));
  std::vector<ParticleId> own;
  for (int sender = 0; sender < rank.count; ++sender) {
    const ParticleId* first = (sender == rank.number ? sent : received).data() + sender * room;
    own.insert(own.end(), first, first + all_counts[sender][rank.number]);
  }
  const std::size_t count = own.size();
  return static_cast<char>(IdSet(std::move(own)).list().size() < count);
}

SharedRows rows_with_ids(Rank& /*rank*/, IdsShard shard, std::vector<ParticleId> ids) {
  return std::make_shared<const RowSet>(shard->rows_in(IdSet(std::move(ids))));
}

std::vector<std::optional<Row>> rows_of_ids(Rank& rank, IdsShard shard, const std::vector<ParticleId>& ids,
                                            const std::vector<Row>& likely_rows) {
  std::vector<std::optional<Row>> rows = shard->rows_of(ids, rows_in_share(likely_rows, rank.rows));
  for (std::optional<Row>& row : rows) {
    if (row) *row += rank.rows.first;
  }
  return rows;
}

std::vector<ParticleId> ids_of_rows(Rank& /*rank*/, IdsShard shard, Shard<const RowSet> rows) {
  const SharedIds ids = shard->ids_of(*rows, nullptr);
  return ids ? ids->list() : std::vector<ParticleId>();
}

}  // namespace

void ParticleIds::read_on_ranks(const ShardedTable& table, std::optional<std::size_t> id_column,
                                const ProgressRange& progress) {
  shards_ = Sharded<const ParticleIds>(table.shares());
  const std::vector<std::optional<ParticleId>> firsts =
      call_ranks<read_ids>(progress, *table.shares(), shards_, table.shards(), id_column);
  first_ = firsts.front().value_or(0);
  for (int rank = 0; rank < table.shares()->count(); ++rank) {
    counts_up_ = counts_up_ && (firsts[rank] == first_ || table.shares()->of(rank).count == 0);
  }
}

ParticleId ParticleIds::sharded_id_of(Row row) const {
  return concatenated(call_ranks<id_in_shard>(*shards_.shares(), shards_, row)).at(0);
}

bool ParticleIds::have_sharded_repeats() const {
  return std::ranges::count(call_ranks<find_repeats>(*shards_.shares(), shards_), 1) > 0;
}

RowSet ParticleIds::sharded_rows_in(const IdSet& ids) const {
  return joined_rows(make_shards<rows_with_ids>(shards_.shares(), shards_, ids.list()));
}

std::vector<std::optional<Row>> ParticleIds::sharded_rows_of(std::span<const ParticleId> ids,
                                                             std::span<const Row> likely_rows) const {
  std::vector<std::optional<Row>> rows(ids.size());
  if (ids.empty()) return rows;
  for (const std::vector<std::optional<Row>>& found :
       call_ranks<rows_of_ids>(*shards_.shares(), shards_, std::vector(ids.begin(), ids.end()),
                               std::vector(likely_rows.begin(), likely_rows.end()))) {
    std::ranges::transform(rows, found, rows.begin(),
                           [](auto lower, auto higher) { return lower ? lower : higher; });
  }
  return rows;
}

std::vector<ParticleId> ParticleIds::sharded_ids_of(const RowSet& rows) const {
  return concatenated(
      call_ranks<ids_of_rows>(*shards_.shares(), shards_, shards_of(&rows, shards_.shares())));
}

}  // namespace nearglow
