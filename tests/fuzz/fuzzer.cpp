// The program fuzz_FORMAT. It writes the format's seeds to FORMAT-corpus in the working folder, and checks
// that any input gives either a sound dataset or an Error of one printable line, in memory and on disk.

#include <tbb/global_control.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "core/text.h"
#include "dataset/cells.h"
#include "io/byte_stream.h"
#include "io/bytes/spool.h"
#include "io/formats.h"
#include "io/frames/frame_loader.h"
#include "io/frames/trajectory.h"
#include "tests/fuzz/seeds.h"

namespace nearglow {
namespace {

std::string_view required_start;

void require(bool holds, const std::string& fault) {
  if (!holds) throw std::logic_error(fault);
}

void require_printable(const std::string& line) {
  require(std::none_of(line.begin(), line.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }),
          "a control character in: " + printable(line));
}

void check(const Dataset& dataset) {
  const Table& table = *dataset.table;
  require((dataset.bounds.points > 0 || dataset.frame) && dataset.points.positions().count == table.rows(),
          "a wrong count of points");
  if (table.rows() == 0) return;
  require(dataset.colors.empty() || dataset.colors.size() == table.rows(), "a wrong count of colours");
  std::vector<std::size_t> columns(table.names().size());
  std::iota(columns.begin(), columns.end(), 0);
  std::vector<double> numbers(columns.size());
  for (const Row row : {Row{0}, table.rows() - 1}) {
    require(table.record(row).size() == columns.size(), "a record of the wrong width");
    table.read_numbers(columns, row, numbers);
  }
  std::for_each(dataset.notes.begin(), dataset.notes.end(), require_printable);
}

void check_frames(const FileSource& first) {
  constexpr std::size_t most_frames = 8;
  Progress progress;
  const FrameLoader loader(first);
  const Trajectory::Count count = loader.trajectory().find(most_frames, ProgressRange(progress));
  require_printable(count.fault);
  for (std::size_t frame = 0; frame < std::min(count.frames, most_frames); ++frame) {
    try {
      const std::shared_ptr<const FileSource> source = loader.load(frame, ProgressRange(progress));
      check(source->dataset);
      require_printable(source->dataset.frame.value().label);
    } catch (const Error& error) {
      require(frame != first.dataset.frame.value().number,
              std::string("refused only later: ") + error.what());
      require_printable(error.what());
    }
  }
}

/// Passes for a file on disk. Each read is a copy of its own, so the sanitizer sees any access past its end.
class FakeDisk final : public FileBytes {
 public:
  explicit FakeDisk(std::string_view bytes)
      : FileBytes(bytes.size(), DiskContext{"input", std::make_shared<ScratchFile>()}), bytes_(bytes) {}

 private:
  HeldBytes fetch(std::size_t offset, std::size_t count) const override {
    const std::string_view some = bytes_.substr(offset, count);
    const auto copy = std::make_shared<std::vector<char>>(some.begin(), some.end());
    return {{copy->data(), count}, copy};
  }

  std::string_view bytes_;
};

/// `kept` is the table of the same bytes in memory, or null if they were refused.
void check_on_disk(std::string_view bytes, const Table* kept) {
  if (starts_like_gzip(bytes)) return;
  try {
    Progress progress;
    const auto file = std::make_shared<FakeDisk>(bytes);
    declared_unpacked_bytes(file);
    const auto table = reader_for(bytes)(file, {}, ProgressRange(progress)).table;
    require(kept == nullptr || kept->rows() == table->rows(), "another count of rows on disk");
    if (table->rows() == 0) return;
    for (const Row row : {Row{0}, table->rows() - 1}) {
      const std::vector<Cell> record = table->record(row);
      require(kept == nullptr || std::ranges::equal(record, kept->record(row), are_alike),
              "other cells on disk");
    }
  } catch (const Error& error) {
    require(kept == nullptr, std::string("refused only on disk: ") + error.what());
    require_printable(error.what());
  }
}

void try_input(std::string_view bytes) {
  if (!bytes.starts_with(required_start)) return;
  try {
    Progress progress;
    Dataset dataset = load_dataset("input", {}, progress, bytes);
    check(dataset);
    check_on_disk(bytes, &dataset.table->stored());
    if (dataset.frame) check_frames({std::move(dataset), "input"});
  } catch (const Error& error) {
    require_printable(error.what());
    check_on_disk(bytes, nullptr);
  }
}

void plant_seeds(const std::string& format) {
  const Seeds seeds = seeds_for(format);
  required_start = seeds.start;
  const std::filesystem::path folder = format + "-corpus";
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < seeds.files.size(); ++i) {
    Progress progress;
    check(load_dataset("seed " + std::to_string(i), {}, progress, seeds.files[i]));
    std::ofstream(folder / ("seed-" + std::to_string(i)), std::ios::binary) << seeds.files[i];
  }
}

}  // namespace
}  // namespace nearglow

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  // With one thread, a run depends on its random seed alone.
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const std::string program = std::filesystem::path(**arguments).stem().string();
  nearglow::plant_seeds(program.substr(program.find('_') + 1));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  nearglow::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
