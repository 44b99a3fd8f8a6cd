#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/arrays/named_array.h"
#include "io/formats.h"

namespace nearglow {

/// The array of positions and its siblings of the same length, as the columns of one table.
struct ArraySelection {
  struct Part {
    std::size_t array = 0;     ///< Its index among those given.
    std::size_t row_rank = 1;  ///< Its first dimensions are flattened into rows, and the rest into columns.
    /// Item by item in row-major order, and field by field within each item.
    std::vector<std::string> column_names;
  };

  Row rows = 0;
  std::vector<Part> parts;  ///< In the order of the table's columns.
  Contents contents;        ///< With the axes, choices and notes. The reader adds its format and table.
};

/// Takes the likeliest positions, or the `wanted` ones. Throws an Error that lists what there is.
ArraySelection select_arrays(std::span<const NamedArray> arrays, const std::optional<std::string>& wanted);

/// The names of an array's columns if each row has `items_per_row` items: "mass", "pos[0]", "tag.name".
std::vector<std::string> array_column_names(std::string_view name, std::uint64_t items_per_row,
                                            const std::vector<std::string>& fields);

/// The choice that --dataset names: exactly, or else without a leading slash and in any case. Throws an Error
/// that lists them.
std::size_t choice_named(const std::vector<DatasetChoice>& choices, const std::string& wanted);

void note_transposed(const std::vector<std::string>& paths, Contents& contents);

/// Adds the note that says which of several choices was taken, and names the others.
void note_choice(Contents& contents);

}  // namespace nearglow
