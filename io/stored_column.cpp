#include "io/stored_column.h"

#include "io/sets/joined_table.h"

namespace nearglow {

std::optional<Scaling> scaling_of(const Table& table, std::size_t column, Row row) {
  const Table& stored = table.stored();
  if (column >= stored.names().size()) return std::nullopt;
  if (const auto* set = dynamic_cast<const JoinedTable*>(&stored)) {
    const std::size_t part = set->part_of(row);
    const std::optional<std::size_t> own = set->column_in(part, column);
    return own ? scaling_of(*set->parts()[part].table, *own, row - set->start_of(part)) : std::nullopt;
  }
  const auto* binary = dynamic_cast<const BinaryTable*>(&stored);
  return binary != nullptr ? binary->column(column).scaling : std::nullopt;
}

}  // namespace nearglow
