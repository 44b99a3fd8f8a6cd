#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "bench/benchmarks.h"
#include "bench/memory.h"
#include "bench/sample_files.h"
#include "io/load.h"

#if NEARGLOW_HAS_ARROW
#include <arrow/csv/reader.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#endif

namespace nearglow::bench {
namespace {

Row load(const std::string& path) {
  Progress progress;
  return load_dataset(path, {}, progress).bounds.points;
}

/// The I/O baseline: reads the file into a newly allocated Buffer, as the loader does.
std::size_t read_bytes(const std::string& path) {
  Buffer<char> bytes(std::filesystem::file_size(path), "the file");
  return std::ifstream(path, std::ios::binary)
      .read(bytes.data(), static_cast<std::streamsize>(bytes.size()))
      .gcount();
}

#if NEARGLOW_HAS_ARROW
/// Multithreaded, from a memory-mapped file, and converting only the two columns that nearglow does.
Row read_with_arrow(const std::string& path) {
  auto columns = arrow::csv::ConvertOptions::Defaults();
  columns.include_columns = {"x", "y"};
  columns.column_types = {{"x", arrow::float64()}, {"y", arrow::float64()}};
  const auto file = arrow::io::MemoryMappedFile::Open(path, arrow::io::FileMode::READ).ValueOrDie();
  const auto reader = arrow::csv::TableReader::Make(arrow::io::default_io_context(), file,
                                                    arrow::csv::ReadOptions::Defaults(),
                                                    arrow::csv::ParseOptions::Defaults(), columns)
                          .ValueOrDie();
  return reader->Read().ValueOrDie()->num_rows();
}
#endif

}  // namespace

void loading(Engine& engine, const Options& options, Report& report) {
  for (const std::string format : {"csv", "npy", "ply", "las"}) {
    for (const Row rows : options.counts_or({1'000'000, 10'000'000})) {
      const SampleFile file(format, rows);
      const std::size_t bytes = std::filesystem::file_size(file.path);
      std::vector<Contender> contenders{
          checked("nearglow", rows, [&] { return load(file.path); }),
          checked("reading the bytes", bytes, [&] { return read_bytes(file.path); })};
#if NEARGLOW_HAS_ARROW
      if (format == "csv")
        contenders.push_back(checked("Arrow's CSV reader", rows, [&] { return read_with_arrow(file.path); }));
#else
      if (format == "csv") Report::skip("Arrow's CSV reader", "this build has no Arrow");
#endif
      // Pre-fault memory: a VM may return free pages to its host, and regaining them is slower than any load.
      for (Contender& contender : contenders) {
        contender.prepare = [&] {
          std::ranges::fill(Buffer<char>(bytes + 40 * rows, "spare pages").span(), 1);
        };
      }
      const Workload workload{"loading", engine.device_name(), format, rows, static_cast<double>(bytes)};
      report.add(workload, time_all(contenders, 0.8));
      if (const auto peak = peak_bytes_of([&] { load(file.path); })) {
        report.add_figure(workload, "peak memory", *peak / 1e6, "MB");
        report.add_figure(workload, "beyond the file's size",
                          (*peak - workload.bytes) / static_cast<double>(rows), "bytes a point");
      }
    }
  }
}

}  // namespace nearglow::bench
