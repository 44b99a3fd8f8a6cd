// A second file, whose points are compared with those of the first.
#pragma once

#include "app/workspace/view_spec.h"

namespace nearglow {

/// The points of the file at `path`, on axes like those of `like`: the columns of the same names if it has
/// them, and times in the same units. Its notes are appended to `notes`. Throws an Error that names it.
PointArray read_points_like(const std::string& path, const Records& like, std::string_view like_name,
                            Progress& progress, std::vector<std::string>& notes);

/// Adds the columns of --distance-to. It starts an engine of its own, so any thread may call it. If
/// `may_fall_back`, the CPU takes over from a GPU that has no room.
void add_distances(Dataset& dataset, const std::string& path, Backend backend, bool may_fall_back,
                   Progress& progress);

}  // namespace nearglow
