// Arrow's own formats: the IPC file, also called Feather, the IPC stream, and the first version of Feather.

#include <arrow/buffer.h>
#include <arrow/ipc/feather.h>
#include <arrow/ipc/reader.h>
#include <arrow/table.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "io/arrow/batch_index.h"
#include "io/arrow/disk_chunks.h"
#include "io/arrow/source.h"
#include "io/formats.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using File = std::shared_ptr<arrow::io::RandomAccessFile>;
using Options = arrow::ipc::IpcReadOptions;

std::string batch_name(std::size_t index) {
  return fmt::format("its batch {}", index);
}

Options options_with(ArrowMemory& memory) {
  Options options = Options::Defaults();
  options.memory_pool = memory.pool();
  options.use_threads = false;
  return options;
}

std::shared_ptr<arrow::ipc::RecordBatchFileReader> open_file(const File& file, const Options& options) {
  return value_of(arrow::ipc::RecordBatchFileReader::Open(file, options), "its footer");
}

std::shared_ptr<arrow::Table> read_file(const File& file, const Options& options,
                                        const ProgressRange& progress) {
  const auto reader = open_file(file, options);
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
                    static_cast<double>(file->GetSize().ValueOr(1)));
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

class FeatherCursor final : public ColumnCursor {
 public:
  FeatherCursor(const File& file, Options options, const std::vector<Row>& starts, int column)
      : starts_(&starts) {
    options.included_fields = {column};
    reader_ = open_file(file, options);
  }

  ArrowChunk read(std::size_t group, Row /*row*/) override {
    const std::string place = batch_name(group);
    const auto batch = value_of(reader_->ReadRecordBatch(static_cast<int>(group)), place);
    require_ok(batch->ValidateFull(), place);
    if (batch->num_columns() != 1 ||
        static_cast<Row>(batch->num_rows()) != (*starts_)[group + 1] - (*starts_)[group])
      throw Error(place + " does not have the rows that its header promises");
    return {batch->column(0), (*starts_)[group]};
  }

 private:
  const std::vector<Row>* starts_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> reader_;
};

/// An IPC file's schema and batches, from its headers alone.
struct FeatherLayout {
  FeatherLayout(const SharedBytes& bytes, ArrowMemory& memory)
      : schema(open_file(arrow_reader(bytes), options_with(memory))->schema()),
        batch_rows(rows_of_batches(*bytes)),
        rows(std::accumulate(batch_rows.begin(), batch_rows.end(), 0.0,
                             [](double sum, Row more) { return sum + static_cast<double>(more); })) {}

  /// A value of no fixed size counts as its offset.
  double row_bytes() const {
    double bytes = 0;
    for (const std::shared_ptr<arrow::Field>& field : schema->fields()) {
      bytes += field->type()->byte_width() >= 0 ? field->type()->byte_width() : 4;
    }
    return bytes;
  }

  std::shared_ptr<arrow::Schema> schema;
  std::vector<Row> batch_rows;
  double rows;
};

/// Null if its batches are too large: Arrow reads a batch's column only whole, and each thread would hold
/// two.
std::unique_ptr<ArrowChunks> feather_on_disk(const SharedBytes& bytes,
                                             const std::shared_ptr<ArrowMemory>& memory) {
  constexpr Row most_batch_rows = 1 << 20;
  const FeatherLayout layout(bytes, *memory);
  require_packing_ratio(layout.rows, bytes->size());
  if (std::ranges::any_of(layout.batch_rows, [](Row rows) { return rows > most_batch_rows; })) return nullptr;
  std::vector<Row> starts(layout.batch_rows.size() + 1);
  std::partial_sum(layout.batch_rows.begin(), layout.batch_rows.end(), starts.begin() + 1);
  const auto make_cursor = [file = arrow_reader(bytes), options = options_with(*memory), starts](int column) {
    return std::make_unique<FeatherCursor>(file, options, starts, column);
  };
  // Nothing would ever read these, and so notice a damaged count.
  for (std::size_t batch = 0; batch < layout.batch_rows.size(); ++batch) {
    if (layout.batch_rows[batch] == 0) make_cursor(0)->read(batch, 0);
  }
  return std::make_unique<DiskChunks>(bytes, memory, layout.schema, starts, make_cursor);
}

}  // namespace

double unpacked_feather_bytes(const SharedBytes& bytes) {
  ArrowMemory memory(bytes->size());
  const FeatherLayout layout(bytes, memory);
  return layout.rows * layout.row_bytes();
}

Contents read_feather(const SharedBytes& bytes, const LoadOptions& /*options*/,
                      const ProgressRange& progress) {
  const std::string start(bytes->read(0, 6).view);
  const auto read = start == "ARROW1" ? read_file : start.starts_with("FEA1") ? read_version_1 : read_stream;
  const std::size_t file_bytes = bytes->size();
  const auto memory = std::make_shared<ArrowMemory>(file_bytes);
  if (read == read_file && bytes->disk()) {
    if (auto chunks = feather_on_disk(bytes, memory)) return flat_contents("Feather", std::move(chunks));
  }

  const auto table = read(arrow_reader(bytes), options_with(*memory), progress);
  // A column of nulls takes no room, so nothing else bounds the number of rows.
  require_unpackable(static_cast<double>(table->num_rows()), file_bytes);
  // The arrays are zero-copy views of the file, and their offsets have not been validated yet.
  require_ok(table->ValidateFull(), "its data");
  return flat_contents("Feather", chunks_in_memory(memory, table));
}

}  // namespace nearglow
