#pragma once

#include <arrow/type_fwd.h>

#include <memory>

#include "dataset/table.h"
#include "io/arrow/source.h"

namespace nearglow {

/// A table of the flattened columns of `arrays`, which must be valid and may use `memory`.
std::shared_ptr<const Table> flat_table(std::shared_ptr<ArrowMemory> memory,
                                        std::shared_ptr<arrow::Table> arrays);

}  // namespace nearglow
