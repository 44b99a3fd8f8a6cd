#pragma once

#include <string_view>

#include "core/buffer.h"
#include "core/progress_range.h"
#include "io/las/header.h"

namespace nearglow {

/// The points of a LAZ file as a LAS file would store them. Defined only in a build with LASzip.
Buffer<char> unpack_laz(std::string_view file, const LasHeader& header, const ProgressRange& progress);

}  // namespace nearglow
