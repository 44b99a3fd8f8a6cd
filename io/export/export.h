#pragma once

#include <string>
#include <vector>

#include "core/progress.h"
#include "core/row_set.h"
#include "dataset/table.h"

namespace nearglow {

enum class ExportFormat { csv, tsv, ply, parquet, las, laz };

/// By the extension; CSV for "-". Throws a UsageError for any other, and an Error if this build lacks it.
ExportFormat export_format_of(const std::string& path);

struct ExportOptions {
  /// Turns off the guard against formula injection: an apostrophe before text that a spreadsheet would run.
  bool verbatim = false;
  /// Columns on request are left out, unless they are axes or among these.
  std::vector<std::size_t> requested;
};

/// What the user must be told of an export.
struct Exported {
  Row rows = 0;                    ///< Fewer than were asked for, if the format cannot hold some.
  std::vector<std::string> notes;  ///< What the file lacks. One line each.
};

/// Writes `rows`, each with its row number and every listed column, except in LAS and LAZ. If it throws, a
/// file at `path` is left unchanged.
Exported export_rows(const Records& records, const RowSet& rows, const std::string& path,
                     const ExportOptions& options, Progress& progress);

}  // namespace nearglow
