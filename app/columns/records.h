#pragma once

#include "app/subject.h"
#include "core/row_set.h"
#include "core/table.h"

namespace nearglow {

/// A file's table, or one made of where a scene's points are now. Throws OutOfMemory.
Records records_of(const Subject& subject);

/// The rows that have a position.
RowSet placed_rows(const Subject& subject);

}  // namespace nearglow
