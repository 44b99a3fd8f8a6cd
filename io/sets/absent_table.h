#pragma once

#include <functional>
#include <mutex>

#include "io/crs/coordinate_system.h"

namespace nearglow {

/// All that a JoinedTable asks of a part before it reads a row.
struct TableOutline {
  Row rows = 0;
  std::vector<std::string> names;
  std::vector<ColumnInfo> infos;
  std::vector<bool> has_only_nulls;
  bool is_typed = true;
  CoordinateSystem system;
  std::vector<std::size_t> coordinate_columns;

  static TableOutline of(const Table& table);
};

/// Stands in a set for a file whose rows other ranks have. Its rows cannot be read.
class AbsentTable final : public Table, public Georeferenced {
 public:
  using Open = std::function<std::shared_ptr<const Table>()>;

  AbsentTable(TableOutline outline, Open open) : outline_(std::move(outline)), open_(std::move(open)) {}

  Row rows() const override { return outline_.rows; }
  const std::vector<std::string>& names() const override { return outline_.names; }
  ColumnInfo info(std::size_t column) const override { return outline_.infos[column]; }
  bool is_typed() const override { return outline_.is_typed; }
  bool is_on_disk() const override { return true; }
  bool has_only_nulls(std::size_t column) const override { return outline_.has_only_nulls[column]; }
  std::vector<Row> batch_starts() const override { return {0, rows()}; }
  std::vector<Row> quick_rows(std::size_t /*most*/) const override { return {}; }
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  /// Opens a typed file after all, for an export that copies from its headers. Text has none to copy.
  const Table& stored() const override;

  CoordinateSystem coordinate_system() const override { return outline_.system; }
  std::vector<std::size_t> coordinate_columns() const override { return outline_.coordinate_columns; }

 private:
  TableOutline outline_;
  Open open_;
  mutable std::mutex opening_;
  mutable std::shared_ptr<const Table> opened_;
};

}  // namespace nearglow
