#include "io/stored_column.h"

#include "io/sets/joined_table.h"

namespace nearglow {

std::optional<Scaling> scaling_of(const Table& table, std::size_t column, Row row) {
  const Table* file = &table.stored();
  if (column >= file->names().size()) return std::nullopt;
  if (const auto* set = dynamic_cast<const JoinedTable*>(file)) {
    const std::size_t part = set->part_of(row);
    const std::optional<std::size_t> own = set->column_in(part, column);
    if (!own) return std::nullopt;
    column = *own;
    file = set->parts()[part].table.get();
  }
  const auto* binary = dynamic_cast<const BinaryTable*>(file);
  return binary != nullptr ? binary->column(column).scaling : std::nullopt;
}

}  // namespace nearglow
