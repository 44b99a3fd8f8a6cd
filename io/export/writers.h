#pragma once

#include "io/export/batches.h"
#include "io/output_file.h"

namespace nearglow {

void write_delimited(const ExportBatches& batches, char separator, bool verbatim, OutputFile& file,
                     const ProgressRange& progress);
void write_ply(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);
void write_parquet(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress);

}  // namespace nearglow
