// The program fuzz_hdf5. The library parses a file's structure, so this covers what nearglow decodes itself:
// a chunk's filters and a sparse matrix. An input is a few bytes of settings, and then their data.

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>

#include "core/error.h"
#include "io/binary_table.h"
#include "io/hdf5/filters.h"
#include "io/hdf5/sparse_matrix.h"

namespace nearglow {
namespace {

/// Removes the first byte, or gives 0 if there is none.
std::size_t take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte;
}

void try_chunk(std::string_view input) {
  using enum Hdf5Filter;
  std::vector<Hdf5Filter> filters(take_byte(input) % 4);
  for (Hdf5Filter& filter : filters) {
    filter = std::array{gzip, shuffle, fletcher32, lzf}.at(take_byte(input) % 4);
  }
  ChunkCoding coding{filters, static_cast<std::uint32_t>(take_byte(input)), take_byte(input) % 16 + 1};
  coding.chunk_bytes = (take_byte(input) + 1) * coding.item_bytes;
  Buffer<char> stored(input.size(), "a chunk");
  std::ranges::copy(input, stored.data());
  if (undo_filters(std::move(stored), coding).size() < coding.chunk_bytes)
    throw std::logic_error("a short chunk");
}

/// Removes up to `count` bytes, which become a column of signed numbers.
std::shared_ptr<const Table> take_list(std::string_view& input, std::size_t count) {
  const std::string_view bytes = input.substr(0, count);
  input.remove_prefix(bytes.size());
  const BinaryColumn column{.type = {BinaryType::Kind::signed_integer, 1}, .stride_bytes = 1};
  return std::make_shared<BinaryTable>(borrowed_bytes(bytes), std::vector{column}, bytes.size());
}

/// A row that is read by itself must have the value that it has in its whole column.
void try_matrix(std::string_view input) {
  using enum SparseMatrix::Layout;
  const SparseMatrix::Layout layout = take_byte(input) % 2 == 0 ? csr : csc;
  const Row rows = take_byte(input) % 8 + 1;
  const std::size_t columns = take_byte(input) % 8 + 1;
  const std::size_t entries = take_byte(input) % 32;
  const SparseMatrix matrix("X", layout, rows, columns,
                            {take_list(input, entries), take_list(input, entries),
                             take_list(input, (layout == csr ? rows : columns) + 1)});
  std::vector<double> whole(rows);
  for (std::size_t column = 0; column < columns; ++column) {
    matrix.read_column(column, 0, whole);
    for (Row row = 0; row < rows; ++row) {
      double value = 0;
      matrix.read_column(column, row, {&value, 1});
      if (value != whole[row]) throw std::logic_error("another value for one row");
    }
  }
}

}  // namespace
}  // namespace nearglow

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  std::filesystem::create_directories("hdf5-corpus");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view input(reinterpret_cast<const char*>(data), size);
  try {
    nearglow::take_byte(input) % 2 == 0 ? nearglow::try_chunk(input) : nearglow::try_matrix(input);
  } catch (const nearglow::Error&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
