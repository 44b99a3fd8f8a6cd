// Parquet: groups of rows, each stored column by column, and a footer that describes them.

#include <arrow/array.h>
#include <arrow/table.h>
#include <fmt/core.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "io/arrow/geo.h"
#include "io/arrow/source.h"
#include "io/byte_stream.h"
#include "io/formats.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using parquet::arrow::FileReader;
using parquet::arrow::SchemaField;

constexpr std::int64_t record_batch_rows = 256 << 10;

/// A lower bound on the columns' size in memory, according to the footer.
double declared_bytes(const parquet::FileMetaData& footer) {
  double bytes = 0;
  for (int group = 0; group < footer.num_row_groups(); ++group) {
    const std::unique_ptr<parquet::RowGroupMetaData> rows = footer.RowGroup(group);
    for (int column = 0; column < rows->num_columns(); ++column) {
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = rows->ColumnChunk(column);
      const bool is_wide = chunk->type() == parquet::Type::DOUBLE || chunk->type() == parquet::Type::INT64;
      const double value_bytes = is_wide ? 8 : 1;
      const auto values = static_cast<double>(std::max(chunk->num_values(), rows->num_rows()));
      bytes += std::max({values * value_bytes, static_cast<double>(chunk->total_uncompressed_size()), 0.0});
    }
  }
  return bytes;
}

/// Repetitive strings stay dictionary-encoded. Expanded for each row, they could take many times the file
/// size.
bool holds_labels(const parquet::FileMetaData& footer, int column) {
  const parquet::ColumnDescriptor& descriptor = *footer.schema()->Column(column);
  if (footer.num_row_groups() == 0 || !descriptor.logical_type()->is_string()) return false;
  for (int group = 0; group < footer.num_row_groups(); ++group) {
    // Arrow cannot make a dictionary from the delta encodings.
    const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = footer.RowGroup(group)->ColumnChunk(column);
    if (std::ranges::any_of(chunk->encodings(), [](parquet::Encoding::type encoding) {
          return encoding == parquet::Encoding::DELTA_BYTE_ARRAY ||
                 encoding == parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY;
        }))
      return false;
  }
  const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = footer.RowGroup(0)->ColumnChunk(column);
  constexpr std::int64_t most_code_bytes = 4;
  return chunk->total_uncompressed_size() / most_code_bytes < chunk->num_values();
}

std::unique_ptr<FileReader> open(Buffer<char> bytes, arrow::MemoryPool* pool) {
  const std::size_t file_bytes = bytes.size();
  parquet::ReaderProperties properties(pool);
  properties.set_page_checksum_verification(true);
  parquet::arrow::FileReaderBuilder builder;
  require_ok(builder.Open(arrow_reader(std::move(bytes)), properties), "its footer");
  const std::shared_ptr<parquet::FileMetaData> footer = builder.raw_reader()->metadata();
  require_column_count(footer->num_columns());
  require_unpackable(declared_bytes(*footer), file_bytes);

  parquet::ArrowReaderProperties reading(/*use_threads=*/false);
  reading.set_pre_buffer(false);
  reading.set_batch_size(record_batch_rows);
  for (int column = 0; column < footer->num_columns(); ++column) {
    reading.set_read_dictionary(column, holds_labels(*footer, column));
  }
  return value_of(builder.memory_pool(pool)->properties(reading)->Build(), "its schema");
}

/// The file's flat columns that make up a field, which may be nested.
std::vector<int> stored_columns(const SchemaField& field) {
  std::vector<int> columns;
  for (std::vector<const SchemaField*> pending{&field}; !pending.empty();) {
    const SchemaField& next = *pending.back();
    pending.pop_back();
    if (next.is_leaf()) columns.push_back(next.column_index);
    for (const SchemaField& child : next.children) {
      pending.push_back(&child);
    }
  }
  return columns;
}

arrow::ArrayVector read_chunks(FileReader& reader, int group, const SchemaField& field,
                               const ProgressRange& progress) {
  const std::string place = fmt::format("column {} of row group {}", excerpt(field.field->name()), group);
  const auto batches = value_of(reader.GetRecordBatchReader({group}, stored_columns(field)), place);
  arrow::ArrayVector chunks;
  std::int64_t rows = 0;
  while (const std::shared_ptr<arrow::RecordBatch> batch = value_of(batches->Next(), place)) {
    if (batch->num_columns() != 1) break;
    require_ok(batch->Validate(), place);
    chunks.push_back(batch->column(0));
    rows += batch->num_rows();
    progress.check();
  }
  const std::int64_t promised = reader.parquet_reader()->metadata()->RowGroup(group)->num_rows();
  if (rows != promised) {
    throw Error(fmt::format("{} has {}, and the footer promises {}", place, counted(rows, "row"), promised));
  }
  return chunks;
}

std::shared_ptr<arrow::Table> read_table(FileReader& reader, const ProgressRange& progress) {
  const std::vector<SchemaField>& fields = reader.manifest().schema_fields;
  const auto groups = static_cast<std::size_t>(reader.num_row_groups());
  std::vector<arrow::ArrayVector> pieces(fields.size() * groups);
  in_parallel(pieces.size(), 1, progress, [&](std::size_t piece, std::size_t /*end*/) {
    pieces[piece] = read_chunks(reader, static_cast<int>(piece % groups), fields[piece / groups], progress);
  });

  arrow::FieldVector schema;
  arrow::ChunkedArrayVector columns;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    arrow::ArrayVector chunks;
    for (const arrow::ArrayVector& piece : std::span(pieces).subspan(field * groups, groups)) {
      chunks.insert(chunks.end(), piece.begin(), piece.end());
    }
    const auto type = chunks.empty() ? fields[field].field->type() : chunks.front()->type();
    columns.push_back(value_of(arrow::ChunkedArray::Make(std::move(chunks), type), "its data"));
    schema.push_back(fields[field].field->WithType(type));
  }
  return arrow::Table::Make(
      arrow::schema(std::move(schema), geo_metadata_of(*reader.parquet_reader()->metadata())),
      std::move(columns));
}

}  // namespace

Contents read_parquet(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  if (!view_of(bytes).ends_with("PAR1")) {
    throw Error(fmt::format("it is cut short at byte {}: a Parquet file ends with a footer", bytes.size()));
  }
  const auto memory = std::make_shared<ArrowMemory>(bytes.size());
  try {
    const std::shared_ptr<arrow::Table> table = read_table(*open(std::move(bytes), memory->pool()), progress);
    return flat_contents("Parquet", memory, table);
  } catch (const parquet::ParquetException& failure) {
    throw Error("it is damaged: " + printable(failure.what()));
  }
}

}  // namespace nearglow
