#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type_traits.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/writer.h>

#include "io/export/arrow_columns.h"

namespace nearglow {
namespace {

/// Holds a write error to rethrow later: it says more than Arrow's status, and must not unwind through Arrow.
class Sink final : public arrow::io::OutputStream {
 public:
  explicit Sink(OutputFile& file) : file_(&file) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t bytes) override {
    try {
      if (!failure_) file_->write({static_cast<const char*>(data), static_cast<std::size_t>(bytes)});
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    written_ += bytes;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return written_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  OutputFile* file_;
  std::int64_t written_ = 0;
  std::exception_ptr failure_;
};

std::shared_ptr<parquet::WriterProperties> properties_for(const arrow::Schema& schema) {
  parquet::WriterProperties::Builder properties;
  properties.memory_pool(arrow::system_memory_pool())->max_row_group_length(INT64_MAX);
  if (arrow::util::Codec::IsAvailable(arrow::Compression::SNAPPY))
    properties.compression(arrow::Compression::SNAPPY);
  // Floats seldom repeat and row numbers never do, so trying a dictionary on them only costs time.
  for (const std::shared_ptr<arrow::Field>& field : schema.fields()) {
    if (arrow::is_floating(field->type()->id()) || field == schema.field(0))
      properties.disable_dictionary(field->name());
  }
  return properties.build();
}

}  // namespace

void write_parquet(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress) {
  const ArrowColumns columns(batches, column_types(batches, progress.part(0, 0.3)));
  const auto sink = std::make_shared<Sink>(file);
  const auto writer = written(parquet::arrow::FileWriter::Open(
      *columns.schema(), arrow::system_memory_pool(), sink, properties_for(*columns.schema()),
      parquet::ArrowWriterProperties::Builder().store_schema()->build()));

  // A row group is written a column at a time, so all of it is in memory.
  constexpr std::int64_t row_group_bytes = 64 << 20;
  arrow::RecordBatchVector group;
  std::int64_t group_bytes = 0;
  const auto write_group = [&] {
    const auto table = written(arrow::Table::FromRecordBatches(columns.schema(), std::exchange(group, {})));
    require_written(writer->WriteTable(*table, table->num_rows()));
    sink->throw_failure();
    group_bytes = 0;
  };
  batches.for_each_batch(columns.wanted(), progress.part(0.3, 1), [&](ExportBatch& batch) {
    return [&, records = columns.records_of(batch)] {
      group.push_back(records);
      group_bytes += arrow::util::TotalBufferSize(*records);
      if (group_bytes >= row_group_bytes) write_group();
    };
  });
  if (!group.empty()) write_group();
  require_written(writer->Close());
  sink->throw_failure();
}

}  // namespace nearglow
