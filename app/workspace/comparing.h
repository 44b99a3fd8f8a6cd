// A second file, whose points are compared with those of the first.
#pragma once

#include "app/workspace/view_spec.h"

namespace nearglow {

/// The file at `path`, on axes like those of `like`: unless `options` name others, the columns of the same
/// names if it has them, and times in the same units. Its notes start with its name. Throws an Error that
/// names it, with `advice` if the dimensions differ.
Dataset load_like(const std::string& path, LoadOptions options, const Records& like,
                  std::string_view like_name, std::string_view advice, Progress& progress);

/// Opens a file, with the columns of --distance-to. It starts an engine of its own, so any thread may call
/// it. If `may_fall_back`, the CPU takes over from a GPU that has no room.
SharedSource load_compared(const Paths& paths, LoadOptions options, Backend backend, bool may_fall_back,
                           Ranks* ranks, Progress& progress);

}  // namespace nearglow
