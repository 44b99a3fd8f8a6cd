#pragma once

#include <optional>
#include <vector>

#include "io/arrays/named_array.h"
#include "io/hdf5/filters.h"
#include "io/hdf5/node.h"

namespace nearglow {

/// A dataset, and how it is stored.
struct Hdf5Array {
  /// Throws Unreadable if its data lies in other files, or it needs a filter or has a type that is unknown.
  explicit Hdf5Array(const Hdf5Node& dataset);

  Hdf5Node node;
  ItemType type;
  std::vector<std::uint64_t> shape;
  std::vector<std::uint64_t> chunk_shape;  ///< Empty unless it is stored in chunks.
  std::vector<Hdf5Filter> filters;         ///< In the order in which they were applied.
  bool filters_partial_chunks = true;
  std::optional<std::uint64_t> offset_bytes;  ///< In the file, if all of its items lie there in one run.
  /// Its last dimension gives the rows, as in 3 x N positions. `shape` stays as the file has it.
  bool is_transposed = false;

  /// Whether a BinaryTable can read it from the file's bytes.
  bool lies_in_one_run() const;
  double unpacked_bytes() const;
  /// With the rows first.
  std::vector<std::uint64_t> table_shape() const;
  NamedArray described() const;
};

}  // namespace nearglow
