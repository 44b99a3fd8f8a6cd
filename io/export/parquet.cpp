#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/writer.h>

#include "io/export/batches.h"

namespace nearglow {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw Error("Parquet could not be written: " + status.message());
}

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

template <class Builder, class Value>
arrow::Status append(Builder& builder, const Value& value) {
  constexpr bool builds_text = std::is_same_v<Builder, arrow::StringBuilder>;
  if constexpr (builds_text && std::is_same_v<Value, std::string>) {
    return builder.Append(value);
  } else if constexpr (!builds_text && std::is_arithmetic_v<Value>) {
    return builder.Append(static_cast<typename Builder::value_type>(value));
  } else {
    return builder.AppendNull();
  }
}

template <class Builder>
std::shared_ptr<arrow::Array> array_of(std::span<const Cell> cells, std::size_t column, std::size_t width) {
  Builder builder;
  for (std::size_t i = column; i < cells.size(); i += width) {
    check(std::visit([&](const auto& value) { return append(builder, value); }, cells[i]));
  }
  std::shared_ptr<arrow::Array> array;
  check(builder.Finish(&array));
  return array;
}

arrow::ArrayVector arrays_of(std::span<const Cell> cells, const std::vector<ColumnType>& types) {
  arrow::ArrayVector arrays;
  for (const ColumnType& type : types) {
    const auto build = type.kind == ColumnType::text      ? array_of<arrow::StringBuilder>
                       : type.kind == ColumnType::float32 ? array_of<arrow::FloatBuilder>
                       : type.kind == ColumnType::float64 ? array_of<arrow::DoubleBuilder>
                       : type.highest > INT64_MAX         ? array_of<arrow::UInt64Builder>
                                                          : array_of<arrow::Int64Builder>;
    arrays.push_back(build(cells, arrays.size(), types.size()));
  }
  return arrays;
}

}  // namespace

void write_parquet(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress) {
  const std::vector<ColumnType> types = batches.types(progress.part(0, 0.3));
  arrow::FieldVector fields;
  for (const std::shared_ptr<arrow::Array>& empty : arrays_of({}, types)) {
    fields.push_back(arrow::field(batches.names()[fields.size()], empty->type()));
  }
  const std::shared_ptr<arrow::Schema> schema = arrow::schema(fields);

  parquet::WriterProperties::Builder properties;
  if (arrow::util::Codec::IsAvailable(arrow::Compression::SNAPPY))
    properties.compression(arrow::Compression::SNAPPY);
  const auto sink = std::make_shared<Sink>(file);
  const auto writer =
      parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(), sink, properties.build());
  check(writer.status());
  batches.for_each_batch(progress.part(0.3, 1), [&](ExportBatches::Batch& batch) {
    batches.convert(batch, types);
    const arrow::ArrayVector arrays = arrays_of(batch.cells, types);
    return [&, records = arrow::RecordBatch::Make(schema, arrays.front()->length(), arrays)] {
      check((*writer)->WriteRecordBatch(*records));
      sink->throw_failure();
    };
  });
  check((*writer)->Close());
  sink->throw_failure();
}

}  // namespace nearglow
