#include "io/export/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/arrays/gathered_table.h"
#include "io/export/batches.h"
#include "io/export/las/writer.h"

namespace nearglow {
namespace {

#if NEARGLOW_HAS_LAZ
constexpr MakeLazPacker* laz_packer_maker = make_laz_packer;
#else
constexpr MakeLazPacker* laz_packer_maker = nullptr;
#endif

[[noreturn, maybe_unused]] void fail_without_library(const std::string& path, const char* format,
                                                     const char* library, const char* package) {
  throw Error(fmt::format("{}: writing {} needs {}. Install {} from conda-forge and build again",
                          printable(path), format, library, package));
}

/// `records` without the columns on request, except for the axes and the `requested`.
Records narrowed(Records records, std::vector<std::size_t> requested) {
  const Table& table = *records.table;
  std::vector<std::size_t> kept = table.listed_columns();
  if (kept.size() == table.names().size()) return records;
  requested.insert(requested.end(), records.axes.begin(), records.axes.end());
  kept.insert(kept.end(), requested.begin(), requested.end());
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());

  std::vector<ColumnSource> sources;
  sources.reserve(kept.size());
  for (const std::size_t column : kept) {
    sources.push_back({table.names()[column], records.table, column, table.info(column)});
  }
  const auto renumber = [&](std::size_t& column) {
    column = std::ranges::lower_bound(kept, column) - kept.begin();
  };
  std::ranges::for_each(records.axes, renumber);
  std::ranges::for_each(records.colors, renumber);
  records.table = std::make_shared<GatheredTable>(table.rows(), std::move(sources));
  return records;
}

Exported write_rows(const Records& records, const RowSet& rows, ExportFormat format,
                    const ExportOptions& options, OutputFile& file, const ProgressRange& progress) {
  if (format == ExportFormat::las) return write_las(records, rows, nullptr, file, progress);
  if (format == ExportFormat::laz) return write_las(records, rows, laz_packer_maker, file, progress);
  const ExportBatches batches(records, rows);
  if (format == ExportFormat::csv) write_delimited(batches, ',', options.verbatim, file, progress);
  if (format == ExportFormat::tsv) write_delimited(batches, '\t', options.verbatim, file, progress);
  if (format == ExportFormat::ply) write_ply(batches, file, progress);
#if NEARGLOW_HAS_ARROW
  if (format == ExportFormat::parquet) write_parquet(batches, file, progress);
#endif
  return {rows.count()};
}

}  // namespace

ExportFormat export_format_of(const std::string& path) {
  const std::string extension = folded(std::filesystem::path(path).extension().string());
  if (extension == ".csv" || path == "-") return ExportFormat::csv;
  if (extension == ".tsv") return ExportFormat::tsv;
  if (extension == ".ply") return ExportFormat::ply;
  if (extension == ".las") return ExportFormat::las;
  if (extension == ".laz") {
    if constexpr (NEARGLOW_HAS_LAZ) return ExportFormat::laz;
    fail_without_library(path, "LAZ", "LASzip", "laszip");
  }
  if (extension == ".parquet") {
    if constexpr (NEARGLOW_HAS_ARROW) return ExportFormat::parquet;
    fail_without_library(path, "Parquet", "Apache Arrow", "libparquet");
  }
  throw UsageError(
      fmt::format("{}: its name must end in .csv, .tsv, .ply, .parquet, .las or .laz", printable(path)));
}

Exported export_rows(const Records& records, const RowSet& rows, const std::string& path,
                     const ExportOptions& options, Progress& progress) {
  const ExportFormat format = export_format_of(path);
  OutputFile file(path);
  Exported exported =
      write_rows(narrowed(records, options.requested), rows, format, options, file, ProgressRange(progress));
  file.finish();
  return exported;
}

}  // namespace nearglow
