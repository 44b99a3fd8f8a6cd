#pragma once

#include "io/arrow/leaves.h"
#include "io/arrow/source.h"
#include "io/crs/coordinate_system.h"

namespace nearglow {

/// The flattened columns of a Parquet or Feather file.
class ArrowTable final : public Table, public Georeferenced {
 public:
  explicit ArrowTable(std::unique_ptr<ArrowChunks> chunks);

  Row rows() const override { return chunks_->rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return infos_[column]; }
  bool is_on_disk() const override { return !group_starts_.empty(); }
  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  /// Those of GeoParquet's primary geometry.
  CoordinateSystem coordinate_system() const override;
  std::vector<std::size_t> coordinate_columns() const override;

  const arrow::Schema& schema() const { return chunks_->schema(); }
  const std::vector<Leaf>& leaves() const { return leaves_; }

  /// The values of some ascending rows, in the file's own type.
  arrow::Result<std::shared_ptr<arrow::Array>> take(const Leaf& leaf, std::span<const Row> rows) const;

 private:
  /// Calls `write` for each run of a column's values within one chunk, with `out` starting at the run's first
  /// slot.
  template <class Item, class Write>
  void for_each_run(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                    const Write& write) const;

  bool have_equal_numbers(std::size_t a, std::size_t b) const;
  void drop_copies_of_parts();

  std::unique_ptr<ArrowChunks> chunks_;
  std::vector<Row> group_starts_;
  std::vector<Leaf> leaves_;
  std::vector<std::string> names_;
  std::vector<ColumnInfo> infos_;
};

}  // namespace nearglow
