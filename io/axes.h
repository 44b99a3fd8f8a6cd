#pragma once

#include <string>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

struct Axes {
  std::vector<std::size_t> columns;  ///< For x, y and perhaps z.
  std::string guess;                 ///< A note for the user, if the choice was not obvious.
};

/// Chooses the axes by the columns' names and a sample of their values. The table must have rows.
/// Throws an Error if no columns suit.
Axes find_axes(const Table& table);

std::vector<std::size_t> columns_named(const Table& table, const std::vector<std::string>& wanted);

}  // namespace nearglow
