#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/positions.h"
#include "core/progress_range.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

/// One field of a binary table's rows.
struct FitsField {
  std::string name;
  char type = 0;  ///< The letter of its TFORM. P and Q are the descriptors of variable-length arrays.
  std::uint64_t repeat = 0;
  std::uint64_t string_bytes = 0;  ///< For text: of each of the strings that it is divided into.
  double scale = 1;
  double zero = 0;
  std::optional<std::int64_t> null;
};

/// A header and data unit (HDU).
struct FitsUnit {
  enum class Kind { empty, image, compressed_image, compressed_table, ascii_table, binary_table };

  Kind kind = Kind::empty;
  std::string name;  ///< Its EXTNAME, if any.
  std::size_t data_offset = 0;
  Row rows = 0;
  std::uint64_t row_bytes = 0;
  std::vector<FitsField> fields;  ///< Of a binary table.
};

/// Reads all headers with CFITSIO. Throws an Error if one is faulty, or its data is cut short.
std::vector<FitsUnit> read_fits_units(const FileBytes& file, const ProgressRange& progress);

}  // namespace nearglow
