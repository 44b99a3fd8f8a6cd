#pragma once

#include <vector>

#include "io/binary_table.h"
#include "io/las/header.h"

namespace nearglow {

/// A column for each field of a point, extra bytes included, where the first point lies at `offset_bytes`.
std::vector<BinaryColumn> las_columns(const LasHeader& header, std::size_t offset_bytes);

}  // namespace nearglow
