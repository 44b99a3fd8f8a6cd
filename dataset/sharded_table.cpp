#include "dataset/sharded_table.h"

#include "dataset/cells.h"
#include "dataset/table_scan.h"
#include "dataset/table_slice.h"

namespace nearglow {
namespace {

using TableShard = Shard<const Table>;
using ColumnList = std::vector<std::size_t>;

template <class Item, auto Read>
std::vector<Item> read_shard(Rank& rank, TableShard table, const ColumnList& columns, RowRange rows) {
  const RowRange own = rank.rows.part_of(rows);
  std::vector<Item> items(own.count * columns.size());
  if (!items.empty()) ((*table).*Read)(columns, own.first, items);
  return items;
}

template <class Item, auto Read>
void read_range(const ShardedTable& table, std::span<const std::size_t> columns, Row first,
                std::span<Item> out) {
  if (out.empty()) return;
  auto next = out.begin();
  for (std::vector<Item>& items : call_ranks<read_shard<Item, Read>>(
           *table.shares(), table.shards(), ColumnList(columns.begin(), columns.end()),
           RowRange{first, out.size() / columns.size()})) {
    next = std::ranges::move(items, next).out;
  }
}

template <class Item, auto Read>
std::vector<Item> read_shard_rows(Rank& rank, TableShard table, const ColumnList& columns,
                                  const std::vector<Row>& rows) {
  return Read(*table, columns, rows_in_share(rows, rank.rows));
}

template <class Item, auto Read>
std::vector<Item> read_list(const ShardedTable& table, std::span<const std::size_t> columns,
                            std::span<const Row> rows) {
  if (columns.empty() || rows.empty()) return {};
  return concatenated(call_ranks<read_shard_rows<Item, Read>>(*table.shares(), table.shards(),
                                                              ColumnList(columns.begin(), columns.end()),
                                                              std::vector(rows.begin(), rows.end())));
}

std::vector<Row> quick_rows_of_shard(Rank& rank, TableShard table, std::size_t most) {
  std::vector<Row> rows = stored_range(*table).whole.quick_rows(most);
  std::erase_if(rows, [&](Row row) { return !rank.rows.contains(row); });
  return rows;
}

void keep_rows_of_shard(Rank& rank, TableShard table, const std::vector<Row>& rows) {
  table->keep_rows(rows_in_share(rows, rank.rows));
}

RowSet all_rows_of_part(const TablePart& part) {
  return RowSet::all_of(part.table.rows());
}

}  // namespace

std::shared_ptr<const Table> ShardedTable::wrapped_as(Sharded<const Table> wrappers) const {
  auto table = std::make_shared<ShardedTable>(std::move(wrappers), is_on_disk_);
  table->stored_ = stored_ ? stored_ : std::make_shared<const ShardedTable>(*this);
  return table;
}

std::vector<Row> ShardedTable::quick_rows(std::size_t most) const {
  if (!is_on_disk_) return Table::quick_rows(most);
  return concatenated(call_ranks<quick_rows_of_shard>(*shares(), shards_, most));
}

void ShardedTable::keep_rows(std::span<const Row> rows) const {
  call_ranks<keep_rows_of_shard>(*shares(), shards_, std::vector(rows.begin(), rows.end()));
}

void ShardedTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  read_range<Cell, &Table::read_cells>(*this, columns, first, out);
}

void ShardedTable::read_numbers(std::span<const std::size_t> columns, Row first,
                                std::span<double> out) const {
  read_range<double, &Table::read_numbers>(*this, columns, first, out);
}

std::vector<Cell> ShardedTable::cells_at(std::span<const std::size_t> columns,
                                         std::span<const Row> rows) const {
  return read_list<Cell, cells_in>(*this, columns, rows);
}

std::vector<double> ShardedTable::numbers_at(std::span<const std::size_t> columns,
                                             std::span<const Row> rows) const {
  return read_list<double, numbers_in>(*this, columns, rows);
}

const Table& table_of_files(const Table& table) {
  const ShardedTable* sharded = as_sharded(table);
  return stored_range(sharded != nullptr ? sharded->shards().first() : table).whole;
}

RowSet all_rows_of(const Table& table) {
  Progress unwatched;
  return select_rows<all_rows_of_part>(table, ProgressRange(unwatched));
}

}  // namespace nearglow
