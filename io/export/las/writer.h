#pragma once

#include "core/progress_range.h"
#include "io/export/export.h"
#include "io/las/laz_packer.h"
#include "io/output_file.h"

namespace nearglow {

/// Writes LAZ if there is a `make_packer`, and otherwise LAS.
Exported write_las(const Records& records, const RowSet& rows, MakeLazPacker* make_packer, OutputFile& file,
                   const ProgressRange& progress);

}  // namespace nearglow
