#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// A compressed sparse row or column matrix, as SciPy has them: indices need not be sorted, and those that
/// repeat add up. Its arrays are checked as far as they are read.
class SparseMatrix {
 public:
  enum class Layout { csr, csc };

  /// Each has one column of numbers.
  struct Arrays {
    std::shared_ptr<const Table> values;
    std::shared_ptr<const Table> indices;
    std::shared_ptr<const Table> pointers;
  };

  /// `name` is for errors. Throws one if the arrays' lengths do not fit the shape.
  SparseMatrix(std::string name, Layout layout, Row rows, std::size_t columns, Arrays arrays);

  Layout layout() const { return layout_; }
  const Table& values() const { return *arrays_.values; }

  /// Fills `out` with a column from row `first` on. With CSR that reads all indices of those rows, and with
  /// CSC all of that column.
  void read_column(std::size_t column, Row first, std::span<double> out) const;

 private:
  /// Where the entries of `count` rows of CSR, or columns of CSC, start, and where the last ends.
  std::vector<Row> entry_starts(Row first, Row count) const;
  /// As many of the entries' indices as suit one read. Each is checked to be below `limit`.
  void read_indices(Row begin, Row end, Row limit, std::vector<double>& indices) const;
  void add_from_rows(std::size_t column, Row first, std::span<double> out) const;
  void add_from_column(std::size_t column, Row first, std::span<double> out) const;
  [[noreturn]] void fail() const;

  std::string name_;
  Layout layout_;
  Row rows_;
  std::size_t columns_;
  Arrays arrays_;
};

}  // namespace nearglow
