#pragma once

#include <string_view>
#include <vector>

#include "core/progress_range.h"
#include "io/formats.h"
#include "io/text/table.h"

/// The text of PLY and PCD files: a known number of lines, each with values between blanks.
namespace nearglow {

/// Skips `count` non-blank lines from `offset` and returns the new offset. If there are fewer, throws an
/// Error that calls them `noun`.
std::size_t pass_lines(const FileBytes& text, std::size_t offset, Row count, std::string_view noun,
                       const ProgressRange& progress);

/// The decimal mark of the first records. Some writers print numbers in the user's locale. None groups
/// digits, so any comma outside a comment is one.
char decimal_mark_in(const TextIndex& index);

/// A table of the lines from `begin` to the end of `text`. It detects the decimal mark.
Contents read_lines(std::string format, SharedBytes text, std::size_t begin, std::vector<TextColumn> columns,
                    const ProgressRange& progress);

}  // namespace nearglow
