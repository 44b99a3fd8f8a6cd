#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/index.h"
#include "io/text/sample.h"

/// Detects the dialect of a delimited text: its header, separator and decimal marks.
namespace nearglow {

/// The header of a delimited text, and where its records start.
struct TextHeader {
  std::vector<std::string> names;  ///< Up to the last named column. Empty if there is no header.
  std::string line;                ///< The header as typed, unless it is a comment.
  std::size_t body_offset = 0;     ///< Where the records start.
  std::string doubt;               ///< A note for the user, if the file can be read another way.
};

/// Separates titles, the header and a line of units from the records. `wanted` is --header or --no-header.
TextHeader find_header(std::string_view text, const TextSample& sample, char separator,
                       std::optional<bool> wanted);

struct Separator {
  char character = ',';
  std::string doubt;  ///< A note for the user, if another separator fits as well.
};

/// Works out the separator from the lines at `offset` on.
Separator find_separator(std::string_view text, std::size_t offset);

struct DecimalMark {
  char mark = '.';
  std::string doubt;  ///< A note for the user, if the mark is a guess that changes some number.
};

/// Detects each column's decimal mark. It matters for cells such as "1,234" and "1.234", which parse with
/// either. Every row is examined, not just a sample. The records start at `body_offset`.
std::vector<DecimalMark> find_decimal_marks(const TextIndex& index, std::size_t body_offset,
                                            const ProgressRange& progress);

}  // namespace nearglow
