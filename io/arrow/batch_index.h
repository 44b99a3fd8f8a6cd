#pragma once

#include <vector>

#include "core/positions.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

/// The rows of each batch of an Arrow IPC file. Arrow's own reader tells them only by reading a column of
/// every batch. Throws an Error if the file is damaged.
std::vector<Row> rows_of_batches(const FileBytes& file);

}  // namespace nearglow
