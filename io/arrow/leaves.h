#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <vector>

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
std::vector<Leaf> leaves_of(const arrow::Table& table);

/// The values of `leaf` in `count` rows of `chunk`, a part of its column, from `first` on.
LeafValues select_values(const Leaf& leaf, std::shared_ptr<arrow::Array> chunk, std::int64_t first,
                         std::int64_t count);

}  // namespace nearglow
