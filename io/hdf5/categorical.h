#pragma once

#include <string>
#include <vector>

#include "io/arrays/gathered_table.h"

namespace nearglow {

/// A column of text whose `codes` index `categories`, as in pandas. A code of -1 is a missing value. Reading
/// any other code that has no category throws an Error that names the file.
ColumnSource categorical_column(const ColumnSource& codes, std::vector<DeclaredCategory> categories,
                                const std::string& file_name);

}  // namespace nearglow
