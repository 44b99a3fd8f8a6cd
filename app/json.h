#pragma once

#include <nlohmann/json.hpp>

#include "core/positions.h"

namespace nearglow {

using Json = nlohmann::ordered_json;

/// The first `dimensions` coordinates, as an array.
Json to_json(const Point& point, int dimensions);

/// Prints one line of ASCII to standard output, so that no character of a file can act on a terminal.
void print_json(const Json& object);

}  // namespace nearglow
