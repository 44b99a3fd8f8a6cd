#pragma once

#include "core/rank_calls.h"
#include "core/sharded_rows.h"
#include "dataset/serialization.h"
#include "dataset/sharded_table.h"

/// Passes over all rows of a table, which run where the rows are: in this process, or on the ranks of a
/// ShardedTable. A pass is a function `Result(const TablePart&, Arguments...)`.
namespace nearglow {

/// The rows that one process has, numbered from 0.
struct TablePart {
  const Table& table;
  Row first_row;  ///< In the whole.
  ProgressRange progress;
};

template <auto Pass, class... Arguments>
auto scan_shard(Rank& rank, Shard<const Table> table, const Arguments&... arguments) {
  return Pass(TablePart{*table, rank.rows.first, rank.progress}, arguments...);
}

/// Gives the result of each part, in the order of their rows.
template <auto Pass, class... Arguments>
auto scan_table(const Table& table, const ProgressRange& progress, const Arguments&... arguments) {
  if (const ShardedTable* sharded = as_sharded(table)) {
    return call_ranks<&scan_shard<Pass, Arguments...>>(progress, *sharded->shares(), sharded->shards(),
                                                       arguments...);
  }
  return all_gathered(nullptr, Pass(TablePart{table, 0, progress}, arguments...));
}

template <auto Pass, class... Arguments>
SharedRows select_in_shard(Rank& rank, Shard<const Table> table, const Arguments&... arguments) {
  return std::make_shared<const RowSet>(scan_shard<Pass>(rank, table, arguments...));
}

/// For a pass that gives a RowSet, which stays where it was made.
template <auto Pass, class... Arguments>
RowSet select_rows(const Table& table, const ProgressRange& progress, const Arguments&... arguments) {
  const ShardedTable* sharded = as_sharded(table);
  if (sharded == nullptr) return Pass(TablePart{table, 0, progress}, arguments...);
  return joined_rows(make_shards<&select_in_shard<Pass, Arguments...>>(progress, sharded->shares(),
                                                                       sharded->shards(), arguments...));
}

template <auto Wrap, class... Arguments>
std::shared_ptr<const Table> wrap_shard(Rank& /*rank*/, Shard<const Table> table,
                                        const Arguments&... arguments) {
  return Wrap(table.get(), arguments...);
}

/// Gives `Wrap(table, arguments...)`, or the table of each shard so wrapped.
template <auto Wrap, class... Arguments>
std::shared_ptr<const Table> wrap_table(std::shared_ptr<const Table> table, const Arguments&... arguments) {
  const ShardedTable* sharded = as_sharded(*table);
  if (sharded == nullptr) return Wrap(std::move(table), arguments...);
  return sharded->wrapped_as(
      make_shards<&wrap_shard<Wrap, Arguments...>>(sharded->shares(), sharded->shards(), arguments...));
}

}  // namespace nearglow
