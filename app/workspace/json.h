#pragma once

#include <nlohmann/json.hpp>

#include "app/workspace/cloud.h"

namespace nearglow {

using Json = nlohmann::ordered_json;

/// The first `dimensions` coordinates, as an array.
Json to_json(const Point& point, int dimensions);

/// A record, as an object from each column's name to its value. `columns` are from record_columns.
Json fields_of(const Cloud& cloud, Row row, const Point& position, std::span<const std::size_t> columns);
/// The same from the cells of those columns.
Json fields_of(const std::vector<std::string>& names, std::span<const std::size_t> columns,
               std::span<const Cell> cells);

/// One line with its accents and scripts as they are, unless it holds a control character.
std::string readable_json(const Json& object);

/// One line of ASCII, so that no character of a file can act on a terminal.
std::string ascii_json(const Json& object);

}  // namespace nearglow
