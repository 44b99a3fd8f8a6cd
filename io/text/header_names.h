#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/sample.h"

/// Parses column names from a line, and aligns them with the records of a sample.
namespace nearglow {

using Names = std::vector<std::string>;

/// A line's cells as names. Between blanks, a unit in brackets stays with the name before it.
Names names_in(const SampleLine& line, char separator);

/// Names for all of the sample's columns from the end of `preamble`: from a line that names coordinates with
/// any separator, or else from a comment just above the records.
Names names_in_preamble(std::string_view preamble, const TextSample& sample, char separator);

/// Whether the names of the sample's numeric columns include a pair such as x and y.
bool names_coordinates(const Names& names, const TextSample& sample);

/// Whether the records below `sample.lines[header]` start with an R-style row name, which `names` omits.
bool omits_row_names(const Names& names, const TextSample& sample, std::size_t header);

}  // namespace nearglow
