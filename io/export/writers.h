#pragma once

#include "io/export/batches.h"
#include "io/output_file.h"

namespace nearglow {

void write_delimited(const Sheet& sheet, char separator, bool verbatim, OutputFile& file, const Stage& stage);
void write_ply(const Sheet& sheet, OutputFile& file, const Stage& stage);
void write_parquet(const Sheet& sheet, OutputFile& file, const Stage& stage);

}  // namespace nearglow
