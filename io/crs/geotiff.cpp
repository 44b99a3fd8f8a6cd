// A GeoTIFF key directory is a header and then keys, each four 16-bit numbers: an ID, the place of the value,
// a count, and the value or its offset.

#include <fmt/core.h>

#include <array>
#include <map>

#include "core/text.h"
#include "io/crs/coordinate_system.h"
#include "io/encoding.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

enum class GeoKey : std::uint16_t {
  model = 1024,
  citation = 1026,
  geographic_code = 2048,
  geographic_citation = 2049,
  geocentric_unit = 2052,
  projected_code = 3072,
  projected_citation = 3073,
  projected_unit = 3076,
  vertical_code = 4096,
  vertical_citation = 4097,
  vertical_unit = 4099,
};

class GeoKeys {
 public:
  GeoKeys(std::string_view keys, std::string_view texts) {
    constexpr std::size_t key_bytes = 8;
    constexpr std::uint16_t in_texts = 34737;
    for (std::size_t at = key_bytes; at + key_bytes <= keys.size(); at += key_bytes) {
      const auto field = [&](std::size_t index) {
        return little_endian_at<std::uint16_t>(keys, at + 2 * index);
      };
      if (field(1) == 0) numbers_.emplace(GeoKey{field(0)}, field(3));
      if (field(1) == in_texts && field(3) < texts.size())
        texts_.emplace(GeoKey{field(0)}, texts.substr(field(3), field(2)));
    }
  }

  /// 0 if it is absent.
  int number(GeoKey key) const { return numbers_.contains(key) ? numbers_.at(key) : 0; }

  /// The name in the first of these citations that has one. Writers give "NAME|" or "PCS Name = NAME|...".
  std::string name(std::initializer_list<GeoKey> citations) const {
    for (const GeoKey key : citations) {
      if (!texts_.contains(key)) continue;
      const std::string_view text = texts_.at(key);
      std::string first = split(to_utf8(text.substr(0, text.find('\0'))), "|\n").front();
      if (const std::size_t label = first.find("Name = "); label != std::string::npos)
        first.erase(0, first.find('=', label) + 2);
      if (!first.empty()) return first;
    }
    return {};
  }

  std::optional<double> unit_metres(GeoKey key) const {
    constexpr int metre = 9001;
    constexpr std::array metres{1.0, 0.3048, 1200.0 / 3937};  // The foot and the US survey foot follow it.
    const auto index = static_cast<std::size_t>(number(key) - metre);
    return index < metres.size() ? std::optional(metres[index]) : std::nullopt;
  }

 private:
  std::map<GeoKey, int> numbers_;
  std::map<GeoKey, std::string_view> texts_;
};

/// Many files give only a code. The commonest have names and units that need no database.
CoordinateSystem system_numbered(int code) {
  constexpr int user_defined = 32767;
  if (code == 0 || code >= user_defined) return {};
  const std::string id = fmt::format("EPSG:{}", code);
  const auto utm = [&](const char* datum, char side) {
    return CoordinateSystem{fmt::format("{} / UTM zone {}{}", datum, code % 100, side), id, 1};
  };
  if (code >= 32601 && code <= 32660) return utm("WGS 84", 'N');
  if (code >= 32701 && code <= 32760) return utm("WGS 84", 'S');
  if (code >= 26901 && code <= 26923) return utm("NAD83", 'N');
  if (code >= 25828 && code <= 25837) return utm("ETRS89", 'N');
  if (code == 3857) return {"WGS 84 / Pseudo-Mercator", id, 1};
  return {code == 4326 ? "WGS 84" : "", id};
}

}  // namespace

CoordinateSystem system_in_geotiff(std::string_view keys, std::string_view texts) {
  using enum GeoKey;
  constexpr int projected_model = 1;
  constexpr int geocentric_model = 3;
  const GeoKeys found(keys, texts);
  const bool is_projected =
      found.number(model) == 0 ? found.number(projected_code) != 0 : found.number(model) == projected_model;

  CoordinateSystem horizontal =
      system_numbered(found.number(is_projected ? projected_code : geographic_code));
  if (horizontal.name.empty())
    horizontal.name = found.name({is_projected ? projected_citation : geographic_citation, citation});
  if (is_projected && found.number(projected_unit) != 0)
    horizontal.unit_metres = found.unit_metres(projected_unit);
  if (found.number(model) == geocentric_model) horizontal.unit_metres = found.unit_metres(geocentric_unit);

  return compound_system({}, horizontal,
                         {found.name({vertical_citation}), system_numbered(found.number(vertical_code)).code,
                          found.unit_metres(vertical_unit)});
}

}  // namespace nearglow
