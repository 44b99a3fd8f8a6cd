#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// What a file says of its coordinate reference system (CRS). Whatever it does not say is empty.
struct CoordinateSystem {
  std::string name;
  std::string code;                   ///< Such as "EPSG:2992".
  std::optional<double> unit_metres;  ///< Of x and y. Empty also if they are angles.
  std::optional<double> height_unit_metres;
  std::string definition;  ///< As the file has it. Only this tells apart two systems with no code.

  /// "NAD83 / Oregon GIC Lambert (ft) (EPSG:2992)", or whichever of the two parts is known.
  std::string label() const;
  bool is_known() const { return !label().empty(); }

  /// One system may be written in several ways, and with or without that of its heights.
  bool agrees_with(const CoordinateSystem& other) const;
};

/// A compound system with this name and code, if it has any, and otherwise with those of its parts.
CoordinateSystem compound_system(const CoordinateSystem& whole, const CoordinateSystem& horizontal,
                                 const CoordinateSystem& vertical);

/// From well-known text (WKT), version 1 or 2.
CoordinateSystem system_in_wkt(std::string_view text);

/// From GeoTIFF's key directory and the text that its keys point into.
CoordinateSystem system_in_geotiff(std::string_view keys, std::string_view texts);

/// A second base of the tables whose files can have a coordinate system.
class Georeferenced {
 public:
  virtual ~Georeferenced() = default;

  virtual CoordinateSystem coordinate_system() const = 0;
  /// The columns that it applies to: x, y and perhaps z. Empty if there are none.
  virtual std::vector<std::size_t> coordinate_columns() const = 0;
};

/// The label of a table's coordinate system. Empty unless the first two `axes` are the file's own x and y.
std::string crs_of(const Table& table, std::span<const std::size_t> axes);

/// "m" or "ft", if all `axes` are the file's own coordinates and share that unit. Otherwise empty.
std::string length_unit_of(const Table& table, std::span<const std::size_t> axes);

}  // namespace nearglow
