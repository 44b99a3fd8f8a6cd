#pragma once

#include "io/bytes/file_bytes.h"
#include "io/hdf5/library.h"

namespace nearglow {

/// Opens `bytes` through a read-only file driver. So a pipe or a gzipped file works as any other does, and
/// the library never sees a path. The bytes live for as long as any object of the file is open.
Hdf5Id open_hdf5_file(const SharedBytes& bytes);

}  // namespace nearglow
