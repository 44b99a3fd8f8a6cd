// Parquet: groups of rows, each stored column by column, and a footer that describes them.

#include <arrow/array.h>
#include <arrow/table.h>
#include <fmt/core.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "io/arrow/disk_chunks.h"
#include "io/arrow/geo.h"
#include "io/arrow/source.h"
#include "io/formats.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using parquet::arrow::FileReader;
using parquet::arrow::SchemaField;

constexpr std::int64_t record_batch_rows = 256 << 10;

/// On disk, a column is decoded a little at a time, however large its row groups are.
constexpr std::int64_t streamed_batch_rows = 16 << 10;
constexpr std::int64_t stream_buffer_bytes = 64 << 10;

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

/// Parquet's own functions throw where Arrow's return a status.
template <class Work>
auto catching_damage(const Work& work) {
  try {
    return work();
  } catch (const parquet::ParquetException& failure) {
    throw Error("it is damaged: " + printable(failure.what()));
  }
}

std::unique_ptr<FileReader> open(const SharedBytes& bytes, arrow::MemoryPool* pool) {
  parquet::ReaderProperties properties(pool);
  properties.set_page_checksum_verification(true);
  if (bytes->disk()) {
    properties.enable_buffered_stream();
    properties.set_buffer_size(stream_buffer_bytes);
  }
  parquet::arrow::FileReaderBuilder builder;
  require_ok(builder.Open(arrow_reader(bytes), properties), "its footer");
  const std::shared_ptr<parquet::FileMetaData> footer = builder.raw_reader()->metadata();
  require_column_count(footer->num_columns());
  (bytes->disk() ? require_packing_ratio : require_unpackable)(declared_bytes(*footer), bytes->size());

  parquet::ArrowReaderProperties reading(/*use_threads=*/false);
  reading.set_pre_buffer(false);
  reading.set_batch_size(bytes->disk() ? streamed_batch_rows : record_batch_rows);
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

/// The chunks of one field in one row group, in order.
class GroupColumn {
 public:
  GroupColumn(FileReader& reader, int group, const SchemaField& field)
      : place_(fmt::format("column {} of row group {}", excerpt(field.field->name()), group)),
        batches_(value_of(reader.GetRecordBatchReader({group}, stored_columns(field)), place_)),
        promised_(reader.parquet_reader()->metadata()->RowGroup(group)->num_rows()) {}

  Row rows_read() const { return rows_; }

  /// Null after the last.
  std::shared_ptr<arrow::Array> next() {
    const std::shared_ptr<arrow::RecordBatch> batch = value_of(batches_->Next(), place_);
    const bool has_more = batch && batch->num_columns() == 1;
    if (has_more) {
      require_ok(batch->Validate(), place_);
      rows_ += batch->num_rows();
    }
    if (has_more ? rows_ > promised_ : rows_ != promised_)
      throw Error(
          fmt::format("{} has {}, and the footer promises {}", place_, counted(rows_, "row"), promised_));
    return has_more ? batch->column(0) : nullptr;
  }

 private:
  std::string place_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::int64_t promised_;
  std::int64_t rows_ = 0;
};

arrow::ArrayVector read_chunks(FileReader& reader, int group, const SchemaField& field,
                               const ProgressRange& progress) {
  GroupColumn column(reader, group, field);
  arrow::ArrayVector chunks;
  while (std::shared_ptr<arrow::Array> chunk = column.next()) {
    chunks.push_back(std::move(chunk));
    progress.check();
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

/// It can only go forward within a row group, so an earlier row starts the group again.
class ParquetCursor final : public ColumnCursor {
 public:
  ParquetCursor(FileReader& reader, const std::vector<Row>& starts, int column)
      : reader_(&reader), starts_(&starts), field_(&reader.manifest().schema_fields[column]) {}

  ArrowChunk read(std::size_t group, Row row) override {
    return catching_damage([&] {
      const Row start = (*starts_)[group];
      if (!column_ || group != group_ || row < start + column_->rows_read())
        column_.emplace(*reader_, static_cast<int>(group), *field_);
      group_ = group;
      ArrowChunk chunk;
      while (row >= start + column_->rows_read()) {
        chunk.first = start + column_->rows_read();
        chunk.array = column_->next();
      }
      return chunk;
    });
  }

 private:
  FileReader* reader_;
  const std::vector<Row>* starts_;
  const SchemaField* field_;
  std::size_t group_ = 0;
  std::optional<GroupColumn> column_;
};

std::unique_ptr<ArrowChunks> parquet_on_disk(const SharedBytes& bytes,
                                             const std::shared_ptr<ArrowMemory>& memory) {
  const std::shared_ptr<FileReader> reader = open(bytes, memory->pool());
  const parquet::FileMetaData& footer = *reader->parquet_reader()->metadata();
  std::vector<Row> starts{0};
  for (int group = 0; group < footer.num_row_groups() && footer.num_columns() > 0; ++group) {
    const std::int64_t rows = footer.RowGroup(group)->num_rows();
    if (rows < 0) throw Error(fmt::format("its footer promises {} rows in row group {}", rows, group));
    starts.push_back(starts.back() + rows);
  }
  arrow::FieldVector fields;
  for (const SchemaField& field : reader->manifest().schema_fields) {
    fields.push_back(field.field);
  }
  return std::make_unique<DiskChunks>(
      bytes, memory, arrow::schema(std::move(fields), geo_metadata_of(footer)), starts,
      [reader, starts](int column) { return std::make_unique<ParquetCursor>(*reader, starts, column); });
}

}  // namespace

double unpacked_parquet_bytes(const SharedBytes& bytes) {
  ArrowMemory memory(bytes->size());
  return catching_damage(
      [&] { return declared_bytes(*open(bytes, memory.pool())->parquet_reader()->metadata()); });
}

Contents read_parquet(const SharedBytes& bytes, const LoadOptions& /*options*/,
                      const ProgressRange& progress) {
  if (bytes->read(bytes->size() - 4).view != "PAR1") {
    throw Error(fmt::format("it is cut short at byte {}: a Parquet file ends with a footer", bytes->size()));
  }
  const auto memory = std::make_shared<ArrowMemory>(bytes->size());
  return catching_damage([&] {
    if (bytes->disk()) return flat_contents("Parquet", parquet_on_disk(bytes, memory));
    const std::shared_ptr<arrow::Table> table = read_table(*open(bytes, memory->pool()), progress);
    return flat_contents("Parquet", chunks_in_memory(memory, table));
  });
}

}  // namespace nearglow
