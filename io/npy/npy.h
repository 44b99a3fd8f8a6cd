#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/error.h"
#include "io/binary_table.h"

namespace nearglow {

/// For an array of Python objects, which only running the file's code could read.
class PickledArray : public Error {
 public:
  using Error::Error;
};

/// What an NPY header says.
struct NpyArray {
  std::vector<BinaryColumn> fields;  ///< Of one item, with offsets from its start. A plain one has no name.
  std::size_t item_bytes = 0;
  std::vector<std::uint64_t> shape;
  bool is_structured = false;
  bool is_by_column = false;  ///< Fortran's order: the first index varies fastest.
  std::size_t data_offset = 0;

  /// The columns if the first `row_rank` dimensions give the rows, in the order in which those are stored.
  /// The other dimensions give the columns in row-major order, each named by its number.
  std::vector<BinaryColumn> columns(std::size_t row_rank) const;

  /// Where the data ends. Throws an Error if that is beyond `file_bytes`.
  std::size_t checked_end(std::size_t row_rank, std::size_t file_bytes) const;
};

/// Where the header ends that `start` is the first 12 bytes of, at least.
std::size_t npy_data_offset(std::string_view start);

/// `file` need hold no more than the header.
NpyArray read_npy_header(const FileBytes& file);

/// Where the item that comes at `index` in row-major order comes in Fortran's.
std::uint64_t fortran_index(std::uint64_t index, std::span<const std::uint64_t> shape);

}  // namespace nearglow
