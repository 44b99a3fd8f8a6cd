// Arrow's own formats: the IPC file, also called Feather, the IPC stream, and the first version of Feather.

#include <arrow/buffer.h>
#include <arrow/ipc/feather.h>
#include <arrow/ipc/reader.h>
#include <arrow/table.h>
#include <fmt/core.h>

#include "io/arrow/source.h"
#include "io/byte_stream.h"
#include "io/formats.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using File = std::shared_ptr<arrow::io::BufferReader>;
using Options = arrow::ipc::IpcReadOptions;

std::string batch_name(std::size_t index) {
  return fmt::format("its batch {}", index);
}

std::shared_ptr<arrow::Table> read_file(const File& file, const Options& options,
                                        const ProgressRange& progress) {
  const auto reader = value_of(arrow::ipc::RecordBatchFileReader::Open(file, options), "its footer");
  arrow::RecordBatchVector batches;
  for (int i = 0; i < reader->num_record_batches(); ++i) {
    batches.push_back(value_of(reader->ReadRecordBatch(i), batch_name(i)));
    progress.report(static_cast<double>(i) / reader->num_record_batches());
  }
  return value_of(arrow::Table::FromRecordBatches(reader->schema(), batches), "its data");
}

std::shared_ptr<arrow::Table> read_stream(const File& file, const Options& options,
                                          const ProgressRange& progress) {
  const auto reader = value_of(arrow::ipc::RecordBatchStreamReader::Open(file, options), "its schema");
  arrow::RecordBatchVector batches;
  while (auto batch = value_of(reader->Next(), batch_name(batches.size()))) {
    batches.push_back(std::move(batch));
    progress.report(static_cast<double>(file->Tell().ValueOr(0)) /
                    static_cast<double>(file->buffer()->size()));
  }
  return value_of(arrow::Table::FromRecordBatches(reader->schema(), batches), "its data");
}

std::shared_ptr<arrow::Table> read_version_1(const File& file, const Options& options,
                                             const ProgressRange& /*progress*/) {
  std::shared_ptr<arrow::Table> table;
  require_ok(value_of(arrow::ipc::feather::Reader::Open(file, options), "its footer")->Read(&table),
             "its data");
  return table;
}

}  // namespace

Contents read_feather(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const std::string_view start = view_of(bytes);
  const auto read = start.starts_with("ARROW1") ? read_file
                    : start.starts_with("FEA1") ? read_version_1
                                                : read_stream;
  const std::size_t file_bytes = bytes.size();
  const auto memory = std::make_shared<ArrowMemory>(file_bytes);
  Options options = Options::Defaults();
  options.memory_pool = memory->pool();
  options.use_threads = false;

  const auto table = read(arrow_reader(std::move(bytes)), options, progress);
  // A column of nulls takes no room, so nothing else bounds the number of rows.
  require_unpackable(static_cast<double>(table->num_rows()), file_bytes);
  // The arrays are zero-copy views of the file, and their offsets have not been validated yet.
  require_ok(table->ValidateFull(), "its data");
  return flat_contents("Feather", memory, table);
}

}  // namespace nearglow
