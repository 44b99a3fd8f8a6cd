#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataset/table.h"
#include "io/crs/coordinate_system.h"

namespace nearglow {

/// The rows of several files, one after another. It has the columns of them all, in the order in which they
/// first appear, and a file's rows have no value in those that it lacks.
class JoinedTable final : public Table, public Georeferenced {
 public:
  struct Part {
    std::string name;  ///< Safe to show.
    std::shared_ptr<const Table> table;
  };

  /// Throws an Error that names a part whose coordinate system or times do not go with the others'.
  explicit JoinedTable(std::vector<Part> parts);

  Row rows() const override { return starts_.back(); }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return infos_[column]; }
  /// Only if all parts are. Otherwise every cell is text.
  bool is_typed() const override { return is_typed_; }
  /// If any part is.
  bool is_on_disk() const override { return is_on_disk_; }
  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void keep_rows(std::span<const Row> rows) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  CoordinateSystem coordinate_system() const override { return system_; }
  std::vector<std::size_t> coordinate_columns() const override { return coordinate_columns_; }

  const std::vector<Part>& parts() const { return parts_; }
  /// A part's first row. The one after the last part is rows().
  Row start_of(std::size_t part) const { return starts_[part]; }
  RowRange rows_of(std::size_t part) const { return {starts_[part], starts_[part + 1] - starts_[part]}; }
  std::size_t part_of(Row row) const;
  /// A part's own index of a column, if it has it with any value.
  std::optional<std::size_t> column_in(std::size_t part, std::size_t column) const;
  /// The column that is a part's `own_column`.
  std::size_t column_from(std::size_t part, std::size_t own_column) const;

  /// The parts that state no coordinate system, if others do.
  const std::vector<std::string>& unreferenced() const { return unreferenced_; }

 private:
  void join_columns();
  void join_systems();
  /// What a part's times or durations are multiplied by, to have the column's unit.
  double tick_factor(const ColumnInfo& own, std::size_t column) const;
  void convert(Cell& cell, const ColumnInfo& own, std::size_t column) const;

  template <class Item, class Read>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, const Item& missing,
            const Read& read_part) const;

  std::vector<Part> parts_;
  std::vector<Row> starts_{0};
  std::vector<std::string> names_;
  std::vector<ColumnInfo> infos_;
  /// For each part, its own index of each column, as far as it has any.
  std::vector<std::vector<std::optional<std::size_t>>> own_columns_;
  bool is_typed_ = true;
  bool is_on_disk_ = false;
  CoordinateSystem system_;
  std::vector<std::size_t> coordinate_columns_;
  std::vector<std::string> unreferenced_;
};

}  // namespace nearglow
