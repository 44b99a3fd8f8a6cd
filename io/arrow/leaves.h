#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <vector>

#include "io/arrow/chunks.h"

namespace nearglow {

/// A flattened column of a nested table, such as "pos.x" or "xyz[0]".
struct Leaf {
  std::string name;
  int column = 0;
  std::vector<int> path;                ///< For each level, the struct's field or the list's item.
  std::optional<std::size_t> wkb_axis;  ///< Set if the leaf is one coordinate of the WKB points at `path`.
};

/// Some values of one array. An index is `no_index` where the value is missing.
struct LeafValues {
  std::shared_ptr<arrow::Array> array;
  std::vector<std::int64_t> indices;
};

/// Flattens structs, and lists that are short or all of one length. A binary column of WKB (well-known
/// binary) points keeps its own leaf and gets one more for each coordinate.
std::vector<Leaf> leaves_of(const ArrowChunks& table);

/// At most `count` values of `leaf` from the row `first` on: as many as lie in the same chunk.
LeafValues values_from(const Leaf& leaf, const ArrowChunks& table, Row first, Row count);

/// An empty array of the type of `leaf`'s values. It reads nothing.
std::shared_ptr<arrow::Array> no_values_of(const Leaf& leaf, const ArrowChunks& table);

}  // namespace nearglow
