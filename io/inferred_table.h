#pragma once

#include <memory>

#include "dataset/table.h"

namespace nearglow {

/// Finds the text columns that mean more than text, from a sample. ISO times read as seconds, and true and
/// false as 1 and 0. Codes of letters are marked as such. A column NAME of points in well-known text adds
/// NAME.x, NAME.y and perhaps NAME.z at the end. Cells stay as they are. With no such column, returns
/// `table`. Every source passes through here, so it also has the table keep its samples.
std::shared_ptr<const Table> with_inferred_columns(std::shared_ptr<const Table> table);

}  // namespace nearglow
