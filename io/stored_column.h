#pragma once

#include <optional>

#include "io/binary_table.h"

namespace nearglow {

/// Where a cell of some table lies in a BinaryTable.
struct StoredCell {
  const BinaryTable* table;
  std::size_t column;
  Row row;
};

/// Looks through wrappers, sets and gathered columns, and reads no row. Empty if the cell is computed, or is
/// stored in another way.
std::optional<StoredCell> stored_cell(const Table& table, std::size_t column, Row row);

/// The scaling with which a cell is stored, as LAS stores x, y and z.
std::optional<Scaling> scaling_of(const Table& table, std::size_t column, Row row);

}  // namespace nearglow
