#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// A column of some table, under a name of its own.
struct ColumnSource {
  std::string name;
  std::shared_ptr<const Table> table;
  std::size_t column = 0;
  ColumnInfo info;
};

/// The columns of `table`, in order, with these names.
std::vector<ColumnSource> column_sources(const std::shared_ptr<const Table>& table,
                                         std::vector<std::string> names);

/// Columns of several tables, each of which has `rows` rows, side by side.
class GatheredTable final : public Table {
 public:
  /// A scan follows the units of the table that has the column `lead`.
  GatheredTable(Row rows, std::vector<ColumnSource> sources, std::size_t lead = 0);

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return sources_[column].info; }
  bool is_on_disk() const override { return is_on_disk_; }
  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  const ColumnSource& source(std::size_t column) const { return sources_[column]; }

 private:
  template <class Item, class Read>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, Read read_table) const;

  Row rows_;
  std::vector<ColumnSource> sources_;
  std::size_t lead_;
  std::vector<std::string> names_;
  bool is_on_disk_ = false;
};

}  // namespace nearglow
