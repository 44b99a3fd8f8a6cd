#include "dataset/table.h"

#include <algorithm>

#include "dataset/cells.h"

namespace nearglow {

std::vector<std::size_t> Table::listed_columns() const {
  std::vector<std::size_t> columns = all_columns();
  std::erase_if(columns, [&](std::size_t column) { return info(column).is_on_request; });
  return columns;
}

std::vector<Cell> Table::record(Row row, std::span<const std::size_t> requested) const {
  std::vector<std::size_t> columns = all_columns();
  std::erase_if(columns, [&](std::size_t column) {
    return info(column).is_on_request && std::ranges::count(requested, column) == 0;
  });
  std::vector<Cell> read(columns.size());
  read_cells(columns, row, read);
  std::vector<Cell> cells(names().size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    cells[columns[i]] = std::move(read[i]);
  }
  return cells;
}

bool Table::has_only_nulls(std::size_t column) const {
  const ColumnInfo about = info(column);
  if (!is_typed() || !about.has_nulls || about.storage != ColumnInfo::Storage::text) return false;
  std::vector<Cell> cells;
  for (Row first = 0; first < rows(); first += cells.size()) {
    cells.resize(std::min(rows() - first, first == 0 ? 1 : table_batch_rows));
    read_cells({&column, 1}, first, cells);
    if (!std::ranges::all_of(cells,
                             [](const Cell& cell) { return std::holds_alternative<std::monostate>(cell); }))
      return false;
  }
  return true;
}

std::vector<Row> Table::batch_starts() const {
  constexpr Row unit_rows = 8 * table_batch_rows;
  std::vector<Row> starts;
  for (Row row = 0; row < rows(); row += unit_rows) {
    starts.push_back(row);
  }
  starts.push_back(rows());
  return starts;
}

std::vector<Row> Table::quick_rows(std::size_t most) const {
  const Row run_rows = is_on_disk() ? std::clamp<Row>(most, 1, 16) : 1;
  return stratified_rows(rows(), most / run_rows, run_rows);
}

}  // namespace nearglow
