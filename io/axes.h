#pragma once

#include <string>
#include <vector>

#include "core/table.h"

namespace nearglow {

struct Axes {
  std::vector<std::size_t> columns;  ///< For x, y and perhaps z.
  std::string guess;                 ///< A note for the user, if the choice was not obvious.
};

/// Chooses the axes by the columns' names and a sample of their values. Throws an Error if it cannot.
Axes find_axes(const Table& table);

/// Finds a column by its exact name, else by its name in any case and padding, else by its number from 0.
std::size_t column_named(const std::vector<std::string>& names, const std::string& wanted);
std::vector<std::size_t> columns_named(const Table& table, const std::vector<std::string>& wanted);

}  // namespace nearglow
