#pragma once

#include <string>
#include <vector>

#include "dataset/table.h"
#include "io/text/index.h"

namespace nearglow {

struct TextColumn {
  std::string name;  ///< May be empty or repeated.
  char decimal = '.';
  bool takes_either_mark = false;  ///< Falls back to the other decimal mark, cell by cell.
  bool is_padding = false;         ///< The table leaves the column out.
};

/// The table of any format whose records are lines of text.
class TextTable final : public Table {
 public:
  /// A record's cells beyond `columns` are left out.
  TextTable(TextIndex index, std::vector<TextColumn> columns);

  Row rows() const override { return index_.rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  bool is_typed() const override { return false; }
  bool is_on_disk() const override { return index_.text().disk().has_value(); }
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  const TextIndex& index() const { return index_; }

 private:
  TextIndex index_;
  std::vector<TextColumn> columns_;   ///< One for each cell of a record, padding included.
  std::vector<std::size_t> cell_of_;  ///< For each column of the table, its place in `columns_`.
  std::vector<std::string> names_;
};

}  // namespace nearglow
