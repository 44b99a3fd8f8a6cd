#include "io/arrow/cells.h"

#include "io/binary_table.h"

namespace nearglow {

std::optional<WkbPoint> parse_wkb_point(std::string_view bytes) {
  constexpr std::size_t type_end = 5;
  if (bytes.size() < type_end || (bytes[0] != 0 && bytes[0] != 1)) return std::nullopt;
  const std::endian order = bytes[0] == 0 ? std::endian::big : std::endian::little;
  const auto type =
      static_cast<std::uint32_t>(number_at(&bytes[1], {BinaryType::Kind::unsigned_integer, 4, order}));

  // ISO WKB adds 1000 to the type for Z and 2000 for M (a measure). PostGIS's EWKB sets a high bit for each,
  // and another if an SRID follows.
  const std::uint32_t iso_type = type & 0x1FFF'FFFF;
  if (iso_type % 1000 != 1 || iso_type > 3001) return std::nullopt;
  const bool has_z = (type & 0x8000'0000) != 0 || iso_type / 1000 % 2 == 1;
  const bool has_measure = (type & 0x4000'0000) != 0 || iso_type > 2000;
  const std::size_t start = type_end + ((type & 0x2000'0000) != 0 ? 4 : 0);

  WkbPoint point{.dimensions = has_z ? 3U : 2U};
  if (bytes.size() != start + (point.dimensions + (has_measure ? 1 : 0)) * sizeof(double))
    return std::nullopt;
  for (std::size_t axis = 0; axis < point.dimensions; ++axis) {
    point.coordinates[axis] =
        number_at(&bytes[start + axis * sizeof(double)], {BinaryType::Kind::floating, 8, order});
  }
  return point;
}

}  // namespace nearglow
