#pragma once

#include "dataset/table.h"

namespace nearglow {

/// Some consecutive rows of a table.
class TableSlice : public Table {
 public:
  TableSlice(std::shared_ptr<const Table> whole, RowRange rows) : whole_(std::move(whole)), rows_(rows) {}

  const Table& whole() const { return *whole_; }
  RowRange range() const { return rows_; }

  Row rows() const override { return rows_.count; }
  const std::vector<std::string>& names() const override { return whole_->names(); }
  ColumnInfo info(std::size_t column) const override { return whole_->info(column); }
  bool is_typed() const override { return whole_->is_typed(); }
  bool is_on_disk() const override { return whole_->is_on_disk(); }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    whole_->read_cells(columns, rows_.first + first, out);
  }
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    whole_->read_numbers(columns, rows_.first + first, out);
  }

 private:
  std::shared_ptr<const Table> whole_;
  RowRange rows_;
};

/// One rank's rows of a file or a set. It reads no others.
class TableShare final : public TableSlice {
 public:
  using TableSlice::TableSlice;

  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void keep_rows(std::span<const Row> rows) const override;
};

/// Where a table's rows lie in its file or set, whose own table this gives.
struct StoredRange {
  const Table& whole;
  RowRange rows;
};
StoredRange stored_range(const Table& table);

}  // namespace nearglow
