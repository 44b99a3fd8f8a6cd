#pragma once

#include "core/point_set.h"
#include "io/frames/trajectory.h"

namespace nearglow {

/// Some consecutive rows of a table.
class TableSlice final : public Table {
 public:
  TableSlice(std::shared_ptr<const Table> whole, RowRange rows) : whole_(std::move(whole)), rows_(rows) {}

  const Table& whole() const { return *whole_; }
  Row first_row() const { return rows_.first; }

  Row rows() const override { return rows_.count; }
  const std::vector<std::string>& names() const override { return whole_->names(); }
  ColumnInfo info(std::size_t column) const override { return whole_->info(column); }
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

/// The frames of an array of T × N points. `stack` must have `stacked_frames`.
std::shared_ptr<Trajectory> trajectory_of_stack(Contents stack);

}  // namespace nearglow
