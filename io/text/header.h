#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/sample.h"

namespace nearglow {

/// The header of a delimited text, and where its records start.
struct TextHeader {
  std::vector<std::string> names;  ///< Up to the last named column. Empty if there is no header.
  std::string_view line;           ///< The header as typed, unless it is a comment.
  std::size_t body_offset = 0;     ///< Where the records start.
  std::string doubt;               ///< A note for the user, if the file can be read another way.
};

/// Separates titles, the header and a line of units from the records. `wanted` is --header or --no-header.
TextHeader find_header(std::string_view text, const TextSample& sample, char separator,
                       std::optional<bool> wanted);

}  // namespace nearglow
