#pragma once

#include <string>
#include <string_view>

#include "core/row_set.h"

namespace nearglow {

/// A set of rows as text: its bits, the lowest row first, compressed by zlib and written in hexadecimal.
std::string bitmap_text(const RowSet& rows);

/// Throws an Error unless it is such a text for this many rows.
RowSet parse_bitmap(std::string_view text, Row rows);

}  // namespace nearglow
