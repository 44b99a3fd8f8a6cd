#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/point_set.h"
#include "io/hdf5/block_cache.h"
#include "io/hdf5/sparse_matrix.h"
#include "io/hdf5/tables.h"

namespace nearglow {

/// AnnData's matrix of cells by genes, dense or sparse, whose columns are all on request. What was read of
/// the last genes is cached.
class GeneTable final : public Table {
 public:
  /// Throws Unreadable unless `matrix` has a row for each of the `cells`, and a column for each name.
  GeneTable(const Hdf5Node& matrix, Row cells, std::vector<std::string> names, Hdf5Tables& tables);

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t /*column*/) const override { return info_; }
  bool is_on_disk() const override { return bytes_->disk().has_value(); }
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

 private:
  /// A buffer of doubles.
  Buffer<char> read_gene(std::size_t gene, RowRange rows) const;

  SharedBytes bytes_;
  std::string file_name_;
  Row rows_;
  std::vector<std::string> names_;
  std::shared_ptr<const Table> dense_;
  std::optional<SparseMatrix> sparse_;
  ColumnInfo info_;
  BlockCache cache_{BlockCache::Pool::genes};
};

/// The genes of X under their own names, and those of raw as "raw.NAME".
std::vector<ColumnSource> gene_columns(const Hdf5Node& root, Row cells, Hdf5Tables& tables);

}  // namespace nearglow
