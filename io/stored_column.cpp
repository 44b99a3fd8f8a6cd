#include "io/stored_column.h"

#include "dataset/table_slice.h"
#include "io/arrays/gathered_table.h"
#include "io/sets/joined_table.h"

namespace nearglow {

std::optional<StoredCell> stored_cell(const Table& table, std::size_t column, Row row) {
  const Table* holder = &table.stored();
  if (column >= holder->names().size() || row >= holder->rows()) return std::nullopt;
  while (true) {
    if (const auto* binary = dynamic_cast<const BinaryTable*>(holder)) return StoredCell{binary, column, row};
    if (const auto* gathered = dynamic_cast<const GatheredTable*>(holder)) {
      holder = gathered->source(column).table.get();
      column = gathered->source(column).column;
      continue;
    }
    if (const auto* slice = dynamic_cast<const TableSlice*>(holder)) {
      holder = &slice->whole();
      row += slice->range().first;
      continue;
    }
    const auto* set = dynamic_cast<const JoinedTable*>(holder);
    if (set == nullptr) return std::nullopt;
    const std::size_t part = set->part_of(row);
    const std::optional<std::size_t> own = set->column_in(part, column);
    if (!own) return std::nullopt;
    holder = set->parts()[part].table.get();
    column = *own;
    row -= set->start_of(part);
    // A set converts times to one unit.
    if (const ColumnInfo info = holder->info(column); info.time || info.duration) return std::nullopt;
  }
}

std::optional<Scaling> scaling_of(const Table& table, std::size_t column, Row row) {
  const std::optional<StoredCell> cell = stored_cell(table, column, row);
  return cell ? cell->table->column(cell->column).scaling : std::nullopt;
}

}  // namespace nearglow
