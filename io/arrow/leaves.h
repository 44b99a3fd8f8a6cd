#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <vector>

namespace nearglow {

/// One flat column within a table's nested ones, such as "pos.x" or "xyz[0]".
struct Leaf {
  std::string name;
  int column = 0;
  std::vector<int> path;  ///< For each level, the struct's field or the list's item.
  std::optional<std::size_t>
      wkb_axis;  ///< Set if the leaf is a coordinate of the points that the path leads to.
};

/// Some values of one array. An index is `no_index` where the value is missing.
struct Selection {
  std::shared_ptr<arrow::Array> array;
  std::vector<std::int64_t> indices;
};

/// Structs are taken apart, and so are lists that are short or all of one length. Bytes that hold points in
/// well-known binary get a leaf for each coordinate besides their own.
std::vector<Leaf> leaves_of(const arrow::Table& table);

/// The values of `leaf` in `count` rows of `chunk`, a part of its column, from `first` on.
Selection select_values(const Leaf& leaf, std::shared_ptr<arrow::Array> chunk, std::int64_t first,
                        std::int64_t count);

}  // namespace nearglow
