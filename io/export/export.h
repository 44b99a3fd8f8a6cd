#pragma once

#include <string>

#include "core/progress.h"
#include "core/row_set.h"
#include "dataset/table.h"

namespace nearglow {

enum class ExportFormat { csv, tsv, ply, parquet };

/// By the extension; CSV for "-". Throws a UsageError for any other, and an Error if this build lacks it.
ExportFormat export_format_of(const std::string& path);

struct ExportOptions {
  /// Turns off the guard against formula injection: an apostrophe before text that a spreadsheet would run.
  bool verbatim = false;
};

/// Writes `rows`, each with its row number and every column. If it throws, a file at `path` is left
/// unchanged.
void export_rows(const Records& records, const RowSet& rows, const std::string& path,
                 const ExportOptions& options, Progress& progress);

}  // namespace nearglow
