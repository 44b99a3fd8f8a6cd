#include "io/export/export.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/export/writers.h"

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
  if (format == ExportFormat::csv || format == ExportFormat::tsv) {
    write_delimited(batches, format == ExportFormat::csv ? ',' : '\t', options.verbatim, file,
                    ProgressRange(progress));
  }
  if (format == ExportFormat::ply) write_ply(batches, file, ProgressRange(progress));
#if NEARGLOW_HAS_ARROW
  if (format == ExportFormat::parquet) write_parquet(batches, file, ProgressRange(progress));
#endif
  file.finish();
}

}  // namespace nearglow
