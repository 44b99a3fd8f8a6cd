#pragma once

#include <span>

#include "io/npz/zip_archive.h"

namespace nearglow {

/// Throws an Error if the members show a known kind of ZIP file that holds no table of NumPy arrays.
void refuse_other_archives(std::span<const ZipMember> members, bool has_arrays);

}  // namespace nearglow
