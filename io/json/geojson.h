#pragma once

#include "io/formats.h"
#include "io/json/index.h"

namespace nearglow {

/// The key of a GeoJSON record's geometry, which is "" if it is one itself. Empty for any other record.
std::optional<std::string_view> geometry_key_of(const JsonValue& record);

/// The table of indexed features or geometries. `crs` is the file's member of that name, or a null.
/// Other records that have a geometry keep all their keys.
Contents geojson_contents(JsonIndex index, const JsonValue& crs, bool are_features,
                          const LoadOptions& options);

}  // namespace nearglow
