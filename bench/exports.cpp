#include <filesystem>

#include "bench/benchmarks.h"
#include "bench/memory.h"
#include "bench/sample_files.h"
#include "io/export/export.h"
#include "io/load.h"
#include "io/output_file.h"

#if NEARGLOW_HAS_ARROW
#include <arrow/array.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>
#endif

namespace nearglow::bench {
namespace {

Contender writing_bytes(std::size_t count, const std::string& path) {
  return {"writing its bytes", [count, path, block = std::string(4 << 20, 'x')] {
            OutputFile file(path);
            for (std::size_t done = 0; done < count; done += block.size()) {
              file.write(std::string_view(block).substr(0, count - done));
            }
            file.finish();
          }};
}

#if NEARGLOW_HAS_ARROW
/// The export's columns, already in Arrow's memory.
std::shared_ptr<arrow::Table> arrow_table_of(const Positions& positions) {
  const auto rows = static_cast<std::int64_t>(positions.count);
  std::vector<std::int64_t> numbers(positions.count);
  std::iota(numbers.begin(), numbers.end(), 0);
  arrow::FieldVector fields{arrow::field("row", arrow::int64())};
  arrow::ArrayVector arrays{
      std::make_shared<arrow::Int64Array>(rows, arrow::Buffer::FromVector(std::move(numbers)))};
  for (int axis = 0; axis < positions.dimensions; ++axis) {
    std::vector<float> values(positions.count);
    for (Row row = 0; row < positions.count; ++row) {
      values[row] = static_cast<float>(point_at(positions, row)[axis]);
    }
    fields.push_back(arrow::field(std::to_string(axis), arrow::float32()));
    arrays.push_back(std::make_shared<arrow::FloatArray>(rows, arrow::Buffer::FromVector(std::move(values))));
  }
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

/// With the same compression, without the dictionaries that would slow it down, and flushed to disk too.
Contender writing_with_arrow(const Positions& positions, const std::string& path) {
  return {"Arrow's Parquet writer", [path, table = arrow_table_of(positions)] {
            const auto file = arrow::io::FileOutputStream::Open(path).ValueOrDie();
            const auto properties = parquet::WriterProperties::Builder()
                                        .compression(arrow::Compression::SNAPPY)
                                        ->disable_dictionary()
                                        ->build();
            const auto threaded = parquet::ArrowWriterProperties::Builder().set_use_threads(true)->build();
            const arrow::Status status = parquet::arrow::WriteTable(*table, arrow::default_memory_pool(),
                                                                    file, 1 << 20, properties, threaded);
            const FileHandle written(std::fopen(path.c_str(), "rb"));
            if (!status.ok() || !flush_to_disk(written.get())) throw Error(path + ": cannot be written");
          }};
}
#endif

}  // namespace

void exports(Engine& engine, const Options& options, Report& report) {
  for (const Row rows : options.counts_or({20'000'000})) {
    Progress unwatched;
    const Dataset dataset = load_dataset(SampleFile("npy", rows).path, {}, unwatched);
    const RowSet all = RowSet::all_of(rows);
    for (const std::string format : {"ply", "parquet", "csv"}) {
      if (format == "parquet" && !has_arrow) {
        Report::skip("Parquet", "this build has no Arrow");
        continue;
      }
      const TemporaryFile file(format);
      const auto write = [&] { export_rows(dataset.records(), all, file.path, {}, unwatched); };
      const std::optional<double> peak = peak_bytes_of(write);
      require_answer("the export", load_dataset(file.path, {}, unwatched).bounds.points, rows);
      const std::size_t bytes = std::filesystem::file_size(file.path);
      std::vector<Contender> contenders{{"nearglow", write}, writing_bytes(bytes, file.path)};
#if NEARGLOW_HAS_ARROW
      if (format == "parquet")
        contenders.push_back(writing_with_arrow(dataset.points.positions(), file.path));
#endif
      const Workload workload{"exports", engine.device_name(), format, rows, static_cast<double>(bytes)};
      report.add(workload, time_all(contenders, 0.8));
      if (peak) report.add_figure(workload, "peak memory", *peak / 1e6, "MB");
    }
  }
}

}  // namespace nearglow::bench
