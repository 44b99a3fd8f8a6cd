#pragma once

#include <optional>

#include "io/binary_table.h"

namespace nearglow {

/// The scaling with which a cell is stored, as LAS stores x, y and z. It looks through wrappers and sets, and
/// reads no row.
std::optional<Scaling> scaling_of(const Table& table, std::size_t column, Row row);

}  // namespace nearglow
