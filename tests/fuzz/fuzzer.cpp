// The program fuzz_FORMAT. It writes the format's seeds to FORMAT-corpus in the working folder, and checks
// that any input gives either a sound dataset or an Error of one printable line.

#include <tbb/global_control.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <stdexcept>

#include "core/text.h"
#include "io/load.h"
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
  require(dataset.bounds.points > 0 && dataset.points.positions().count == table.rows(),
          "a wrong count of points");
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

void try_input(std::string_view bytes) {
  if (!bytes.starts_with(required_start)) return;
  try {
    Progress progress;
    check(load_dataset("input", {}, progress, bytes));
  } catch (const Error& error) {
    require_printable(error.what());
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
