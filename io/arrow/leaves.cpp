#include "io/arrow/leaves.h"

#include <arrow/array.h>
#include <arrow/array/util.h>
#include <arrow/extension_type.h>

#include <algorithm>
#include <numeric>

#include "dataset/column_names.h"
#include "io/arrow/cells.h"
#include "io/arrow/source.h"
#include "io/encoding.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// A longer list stays one column of text, as does what is nested deeper.
constexpr std::int64_t most_ragged_items = 4;
constexpr std::int64_t most_items = max_list_columns;
constexpr std::size_t most_levels = 8;

constexpr Row batch_rows = 16 << 10;

/// Calls `use` with `array` cast to its list type. False if it is not a list.
template <class Use>
bool with_list(const arrow::Array& array, const Use& use) {
  switch (array.type_id()) {
    case arrow::Type::LIST:
      return use(static_cast<const arrow::ListArray&>(array)), true;
    case arrow::Type::LARGE_LIST:
      return use(static_cast<const arrow::LargeListArray&>(array)), true;
    case arrow::Type::FIXED_SIZE_LIST:
      return use(static_cast<const arrow::FixedSizeListArray&>(array)), true;
    default:
      return false;
  }
}

/// Moves to `array`, and replaces each index that is not missing by `index_in(index)`.
template <class IndexIn>
void move_to(std::shared_ptr<arrow::Array> array, const IndexIn& index_in, LeafValues& selection) {
  for (std::int64_t& index : selection.indices) {
    if (index != no_index) index = index_in(index);
  }
  selection.array = std::move(array);
}

/// Marks the nulls, and resolves dictionary and extension arrays to their underlying values.
void unwrap(LeafValues& selection) {
  for (;;) {
    const std::shared_ptr<arrow::Array> array = selection.array;
    if (array->null_count() > 0) {
      move_to(
          array, [&](std::int64_t index) { return array->IsNull(index) ? no_index : index; }, selection);
    }
    if (array->type_id() == arrow::Type::EXTENSION) {
      selection.array = static_cast<const arrow::ExtensionArray&>(*array).storage();
    } else if (array->type_id() == arrow::Type::DICTIONARY) {
      // The array's own accessor fills a cache without a lock.
      const auto& coded = static_cast<const arrow::DictionaryArray&>(*array);
      move_to(
          arrow::MakeArray(array->data()->dictionary),
          [&](std::int64_t index) { return coded.GetValueIndex(index); }, selection);
    } else {
      return;
    }
  }
}

void traverse(int step, LeafValues& selection) {
  const std::shared_ptr<arrow::Array> parent = selection.array;
  const bool is_list = with_list(*parent, [&](const auto& list) {
    const auto item_of = [&](std::int64_t index) {
      return step < list.value_length(index) ? std::int64_t{list.value_offset(index)} + step : no_index;
    };
    move_to(list.values(), item_of, selection);
  });
  if (!is_list) selection.array = static_cast<const arrow::StructArray&>(*parent).field(step);
  unwrap(selection);
}

/// The values of `leaf` in `count` rows of `chunk`, a part of its column, from `first` on.
LeafValues select_values(const Leaf& leaf, std::shared_ptr<arrow::Array> chunk, std::int64_t first,
                         std::int64_t count) {
  LeafValues selection{std::move(chunk), std::vector<std::int64_t>(count)};
  std::iota(selection.indices.begin(), selection.indices.end(), first);
  unwrap(selection);
  for (const int step : leaf.path) {
    traverse(step, selection);
  }
  return selection;
}

/// Calls `use(array, index)` on each value of `leaf` that is not missing, until it returns false.
template <class Use>
void for_each_value(const Leaf& leaf, const ArrowChunks& table, const Use& use) {
  for (Row first = 0; first < table.rows();) {
    const LeafValues values = values_from(leaf, table, first, batch_rows);
    for (const std::int64_t index : values.indices) {
      if (index != no_index && !use(*values.array, index)) return;
    }
    first += values.indices.size();
  }
}

/// How many columns the lists at `leaf` become, or 0 to keep them whole. An empty list counts as missing.
std::int64_t items_of(const Leaf& leaf, const arrow::DataType& type, const ArrowChunks& table) {
  if (type.id() == arrow::Type::FIXED_SIZE_LIST) {
    const std::int64_t items = static_cast<const arrow::FixedSizeListType&>(type).list_size();
    return items <= most_items ? items : 0;
  }
  std::int64_t longest = 0;
  bool is_ragged = false;
  const auto fits = [&] { return longest <= (is_ragged ? most_ragged_items : most_items); };
  for_each_value(leaf, table, [&](const arrow::Array& array, std::int64_t index) {
    with_list(array, [&](const auto& list) {
      const std::int64_t length = list.value_length(index);
      is_ragged = is_ragged || (length > 0 && longest > 0 && length != longest);
      longest = std::max(longest, length);
    });
    return fits();
  });
  return fits() ? longest : 0;
}

/// The most coordinates that any of the first values has as a point in well-known binary.
std::size_t wkb_dimensions(const Leaf& leaf, const ArrowChunks& table) {
  std::size_t dimensions = 0;
  int values_left = 1000;
  for_each_value(leaf, table, [&](const arrow::Array& array, std::int64_t index) {
    const std::optional<WkbPoint> point = parse_wkb_point(bytes_at(array, index).value_or(""));
    if (point) dimensions = std::max(dimensions, point->dimensions);
    return --values_left > 0;
  });
  return dimensions;
}

/// The leaves one level below `leaf`. Empty if it is not to be flattened.
std::vector<Leaf> parts_of(const Leaf& leaf, const arrow::Array& values, const ArrowChunks& table) {
  std::vector<Leaf> parts;
  if (leaf.path.size() == most_levels) return parts;
  const auto add = [&](std::string name) {
    parts.push_back({std::move(name), leaf.column, leaf.path});
    parts.back().path.push_back(static_cast<int>(parts.size() - 1));
  };
  if (values.type_id() == arrow::Type::STRUCT) {
    for (const std::shared_ptr<arrow::Field>& field : values.type()->fields()) {
      add(leaf.name + '.' + to_utf8(field->name()));
    }
  }
  with_list(values, [&](const auto& /*list*/) {
    const std::int64_t items = items_of(leaf, *values.type(), table);
    for (std::int64_t item = 0; item < items; ++item) {
      add(item_name(leaf.name, item));
    }
  });
  return parts;
}

// NOLINTNEXTLINE(misc-no-recursion): parts_of limits the depth.
void add_leaves(const Leaf& leaf, const ArrowChunks& table, std::vector<Leaf>& leaves) {
  const std::shared_ptr<arrow::Array> values = no_values_of(leaf, table);
  const std::vector<Leaf> parts = parts_of(leaf, *values, table);
  for (const Leaf& part : parts) {
    add_leaves(part, table, leaves);
  }
  if (!parts.empty()) return;

  leaves.push_back(leaf);
  const bool holds_bytes =
      arrow::is_binary(values->type_id()) || values->type_id() == arrow::Type::BINARY_VIEW;
  const std::size_t dimensions = holds_bytes ? wkb_dimensions(leaf, table) : 0;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    leaves.push_back({leaf.name + '.' + "xyz"[axis], leaf.column, leaf.path, axis});
  }
  require_column_count(leaves.size());
}

}  // namespace

std::vector<Leaf> leaves_of(const ArrowChunks& table) {
  std::vector<Leaf> leaves;
  for (int column = 0; column < table.schema().num_fields() && table.rows() > 0; ++column) {
    add_leaves({to_utf8(table.schema().field(column)->name()), column}, table, leaves);
  }
  return leaves;
}

LeafValues values_from(const Leaf& leaf, const ArrowChunks& table, Row first, Row count) {
  const ArrowChunk chunk = table.chunk_at(leaf.column, first);
  const auto index = static_cast<std::int64_t>(first - chunk.first);
  return select_values(leaf, chunk.array, index,
                       std::min(static_cast<std::int64_t>(count), chunk.array->length() - index));
}

std::shared_ptr<arrow::Array> no_values_of(const Leaf& leaf, const ArrowChunks& table) {
  const std::shared_ptr<arrow::DataType>& type = table.schema().field(leaf.column)->type();
  return select_values(
             leaf, value_of(arrow::MakeArrayOfNull(type, 0, arrow::system_memory_pool()), "its schema"), 0, 0)
      .array;
}

}  // namespace nearglow
