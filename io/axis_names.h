#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Heuristics on column names. Nothing here looks at values.
namespace nearglow {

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

/// Whether a name is that of an index, an ID or a code.
bool names_an_identifier(std::string_view name);

}  // namespace nearglow
