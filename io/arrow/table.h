#pragma once

#include <arrow/chunk_resolver.h>

#include "io/arrow/leaves.h"
#include "io/arrow/source.h"
#include "io/crs/coordinate_system.h"

namespace nearglow {

/// The flattened columns of a Parquet or Feather file.
class ArrowTable final : public Table, public Georeferenced {
 public:
  ArrowTable(std::shared_ptr<ArrowMemory> memory, std::shared_ptr<arrow::Table> arrays);

  Row rows() const override;
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return infos_[column]; }
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  /// Those of GeoParquet's primary geometry.
  CoordinateSystem coordinate_system() const override;
  std::vector<std::size_t> coordinate_columns() const override;

  const arrow::Schema& schema() const;
  const std::vector<Leaf>& leaves() const { return leaves_; }

  /// The values of some ascending rows, in the file's own type.
  arrow::Result<std::shared_ptr<arrow::Array>> take(const Leaf& leaf, std::span<const Row> rows) const;

 private:
  /// Calls `write` for each run of a column's values within one chunk, with `out` starting at the run's first
  /// slot.
  template <class Item, class Write>
  void for_each_run(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                    const Write& write) const;

  /// At most `count` values from the row `first` on: as many as lie in the same chunk.
  LeafValues values_from(const Leaf& leaf, Row first, Row count) const;

  bool have_equal_numbers(std::size_t a, std::size_t b) const;
  void drop_copies_of_parts();

  std::shared_ptr<ArrowMemory> memory_;  ///< First, so that it is destroyed last.
  std::shared_ptr<arrow::Table> arrays_;
  std::vector<Leaf> leaves_;
  std::vector<std::string> names_;
  std::vector<ColumnInfo> infos_;
  std::vector<arrow::ChunkResolver> resolvers_;  ///< One for each of Arrow's columns.
};

}  // namespace nearglow
