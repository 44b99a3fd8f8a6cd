#pragma once

#include <string>
#include <vector>

#include "core/progress_range.h"
#include "io/text/index.h"

namespace nearglow {

struct DecimalMark {
  char mark = '.';
  std::string doubt;  ///< A note for the user, if the mark is a guess that changes some number.
};

/// Detects each column's decimal mark. It matters for cells such as "1,234" and "1.234", which parse with
/// either. Every row is examined, not just a sample. `body` is the text of the records.
std::vector<DecimalMark> find_decimal_marks(const TextIndex& index, std::string_view body,
                                            const ProgressRange& progress);

}  // namespace nearglow
