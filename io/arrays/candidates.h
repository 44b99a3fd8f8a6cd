#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/arrays/named_array.h"

namespace nearglow {

/// Arrays that could give the positions.
struct ArrayCandidate {
  std::string name;                 ///< For --dataset.
  std::vector<std::size_t> arrays;  ///< One, or one for each axis.
  std::size_t row_rank = 1;         ///< How many of their dimensions are flattened into rows.
  /// Whether the arrays' columns are exactly the axes. Otherwise the columns' names and values decide.
  bool is_axes = false;
};

/// All of them, the likeliest first.
std::vector<ArrayCandidate> position_candidates(std::span<const NamedArray> arrays);

}  // namespace nearglow
