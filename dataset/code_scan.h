#pragma once

#include "core/text.h"
#include "dataset/coloring.h"
#include "dataset/table_scan.h"

/// Passes that write a colouring's codes, which stay where the rows are. A pass is a function
/// `Result(const TablePart&, std::span<std::uint8_t> codes, Arguments...)`.
namespace nearglow {

/// Makes room for them, unless there is some.
inline std::span<std::uint8_t> room_for_codes(Coloring& coloring, Row rows) {
  if (coloring.codes.empty()) coloring.codes = {rows, "the colours of " + counted(rows, "row")};
  return coloring.codes.span();
}

template <auto Pass, class... Arguments>
auto code_shard(Rank& rank, Shard<const Table> table, Shard<const Coloring> coloring,
                const Arguments&... arguments) {
  const auto own = std::make_shared<Coloring>();
  coloring.keep(own);
  return Pass(TablePart{*table, rank.rows.first, rank.progress}, room_for_codes(*own, rank.rows.count),
              arguments...);
}

/// Gives the result of each part.
template <auto Pass, class... Arguments>
auto code_table(const Table& table, Coloring& coloring, const ProgressRange& progress,
                const Arguments&... arguments) {
  if (const ShardedTable* sharded = as_sharded(table)) {
    coloring.shards = Sharded<const Coloring>(sharded->shares());
    return call_ranks<&code_shard<Pass, Arguments...>>(progress, *sharded->shares(), sharded->shards(),
                                                       coloring.shards, arguments...);
  }
  return std::vector{
      Pass(TablePart{table, 0, progress}, room_for_codes(coloring, table.rows()), arguments...)};
}

}  // namespace nearglow
