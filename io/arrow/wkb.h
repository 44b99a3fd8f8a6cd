#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace nearglow {

struct WkbPoint {
  std::array<double, 3> coordinates{};
  std::size_t dimensions = 2;
};

/// Reads a point in well-known binary, as GeoParquet and PostGIS store it. Empty for any other bytes.
std::optional<WkbPoint> parse_wkb_point(std::string_view bytes);

}  // namespace nearglow
