#pragma once

#include "core/row_set.h"
#include "core/shards.h"
#include "dataset/table.h"

namespace nearglow {

/// Rank 0's view of a table whose rows lie with the ranks. A read is answered by the ranks that have its
/// rows. A pass over all rows should go to them instead, as dataset/table_scan.h has it.
class ShardedTable final : public Table {
 public:
  /// `is_on_disk` is what one process would say of the whole.
  ShardedTable(Sharded<const Table> shards, bool is_on_disk)
      : shards_(std::move(shards)), first_(&shards_.first()), is_on_disk_(is_on_disk) {}

  const Sharded<const Table>& shards() const { return shards_; }
  const SharedShares& shares() const { return shards_.shares(); }

  /// The table whose shards wrap this one's.
  std::shared_ptr<const Table> wrapped_as(Sharded<const Table> wrappers) const;

  Row rows() const override { return shares()->rows(); }
  const std::vector<std::string>& names() const override { return first_->names(); }
  ColumnInfo info(std::size_t column) const override { return first_->info(column); }
  const Table& stored() const override { return stored_ ? *stored_ : *this; }
  bool is_typed() const override { return first_->is_typed(); }
  bool is_on_disk() const override { return is_on_disk_; }
  std::vector<Row> quick_rows(std::size_t most) const override;
  void keep_rows(std::span<const Row> rows) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  /// As cells_in and numbers_in, in one call.
  std::vector<Cell> cells_at(std::span<const std::size_t> columns, std::span<const Row> rows) const;
  std::vector<double> numbers_at(std::span<const std::size_t> columns, std::span<const Row> rows) const;

 private:
  Sharded<const Table> shards_;
  const Table* first_;
  bool is_on_disk_;
  std::shared_ptr<const ShardedTable> stored_;
};

/// Null unless it is one.
inline const ShardedTable* as_sharded(const Table& table) {
  return dynamic_cast<const ShardedTable*>(&table);
}

/// Whether a read takes a disk or other ranks, and so may be slow or fail.
inline bool may_wait_for(const Table& table) {
  return table.is_on_disk() || as_sharded(table) != nullptr;
}

/// The table of the file or the set, for what its headers say. Of a sharded table, not every row can be read
/// from it.
const Table& table_of_files(const Table& table);

/// The set of all of a table's rows, which lies where they do.
RowSet all_rows_of(const Table& table);

}  // namespace nearglow
