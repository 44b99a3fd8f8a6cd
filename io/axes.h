#pragma once

#include <optional>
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

/// Names those of `columns` in which every value is missing, for a message. Empty if there are none.
std::string describe_empty(const Table& table, std::span<const std::size_t> columns);

// Heuristics on column names alone, in axis_names.cpp.

/// Columns whose names go together as x, y and perhaps z.
struct NamedAxes {
  enum class Clue {
    whole_names,   ///< "x" and "y", or "Lon (deg)" and "Lat (deg)".
    known_series,  ///< "UMAP_1" and "UMAP_2".
    within_names,  ///< "pickup_lon" and "pickup_lat".
    any_series,    ///< "V1" and "V2".
  };

  std::vector<std::size_t> columns;
  Clue clue;
};

/// Every such set of columns, the likeliest first.
std::vector<NamedAxes> named_axes(const std::vector<std::string>& names);

/// The first column of the axes, if the names leave no doubt that they are those of axes.
std::optional<std::size_t> first_named_axis(const std::vector<std::string>& names);

/// Whether a name is that of an index, an ID or a code.
bool names_an_identifier(std::string_view name);

}  // namespace nearglow
