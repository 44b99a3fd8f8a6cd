#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dataset/source.h"
#include "dataset/table.h"

namespace nearglow {

/// A column that nearglow computes. Its functions fill consecutive rows, and many threads may call them at
/// once.
struct AddedColumn {
  std::string name;
  ColumnInfo info;
  ExtraColumn cells;
  std::function<void(Row first, std::span<double> numbers)> numbers;  ///< Null if it holds none.
};

/// `table` with more columns after its own. If that is untyped, their cells become text too,
/// unless they have nulls.
std::shared_ptr<const Table> with_columns(std::shared_ptr<const Table> table, std::vector<AddedColumn> added);

}  // namespace nearglow
