#include "io/export/export.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/export/batches.h"

namespace nearglow {

ExportFormat export_format_of(const std::string& path) {
  const std::string extension = folded(std::filesystem::path(path).extension().string());
  if (extension == ".csv" || path == "-") return ExportFormat::csv;
  if (extension == ".tsv") return ExportFormat::tsv;
  if (extension == ".ply") return ExportFormat::ply;
  if (extension != ".parquet") {
    throw UsageError(fmt::format("{}: its name must end in .csv, .tsv, .ply or .parquet", printable(path)));
  }
#if NEARGLOW_HAS_ARROW
  return ExportFormat::parquet;
#else
  throw Error(fmt::format(
      "{}: writing Parquet needs Apache Arrow. Install libparquet from conda-forge and build again",
      printable(path)));
#endif
}

void export_rows(const Records& records, const RowSet& rows, const std::string& path,
                 const ExportOptions& options, Progress& progress) {
  const ExportFormat format = export_format_of(path);
  OutputFile file(path);
  const ExportBatches batches(records, rows);
  const ProgressRange whole(progress);
  if (format == ExportFormat::csv) write_delimited(batches, ',', options.verbatim, file, whole);
  if (format == ExportFormat::tsv) write_delimited(batches, '\t', options.verbatim, file, whole);
  if (format == ExportFormat::ply) write_ply(batches, file, whole);
#if NEARGLOW_HAS_ARROW
  if (format == ExportFormat::parquet) write_parquet(batches, file, whole);
#endif
  file.finish();
}

}  // namespace nearglow
