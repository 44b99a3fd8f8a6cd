#pragma once

#include "dataset/source.h"

namespace nearglow {

/// A table for a source that has none, from a copy of its positions and its extra column. If the axes are
/// never read, `points` may be empty.
std::shared_ptr<const Table> snapshot_table(const SourceInfo& source, PointArray points, ExtraColumn extra);

}  // namespace nearglow
