#include "io/json/geojson.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "io/axes.h"
#include "io/encoding.h"
#include "io/json/table.h"

namespace nearglow {
namespace {

/// RFC 7946 has only longitude and latitude. Before it, a file could name a system, and GDAL still does.
CoordinateSystem system_named_by(const JsonValue& crs) {
  const JsonValue& properties = crs["properties"];
  std::string code = "OGC:CRS84";
  if (!crs.is_null()) code = properties["name"].is_null() ? "" : to_utf8(properties["name"].text);
  if (crs["type"].is("EPSG")) code = "EPSG:" + to_utf8(properties["code"].text);
  const std::vector<std::string> urn = split(code, ":");  // As in urn:ogc:def:crs:EPSG::2154.
  if (urn.size() >= 6 && urn.front() == "urn") code = urn[4] + ':' + urn.back();
  return {code == "OGC:CRS84" || code == "EPSG:4326" ? "WGS 84" : "", code};
}

/// The properties, and then the other members that say something, such as the id.
std::vector<JsonColumn> attribute_columns(const JsonSchema& schema, bool are_features) {
  std::vector<JsonColumn> columns;
  const JsonSchema::Field& feature = schema.fields().front();
  const auto add = [&](JsonSchema::FieldId member, const std::string& name) {
    if (schema.fields()[member].kinds == 0) return;
    const std::vector<JsonColumn> parts = json_columns(schema, member, name);
    columns.insert(columns.end(), parts.begin(), parts.end());
  };
  if (const auto found = feature.member_named.find("properties"); found != feature.member_named.end())
    add(found->second, schema.fields()[found->second].is_flattened() ? "" : "properties");
  constexpr std::array own_keys{"type", "properties", "geometry", "coordinates", "geometries", "bbox", "crs"};
  for (const JsonSchema::FieldId member : feature.members) {
    const std::string& key = schema.fields()[member].key;
    if (are_features ? std::ranges::count(own_keys, key) == 0 : key != "geometry" && key != "properties")
      add(member, to_utf8(key));
  }
  return columns;
}

}  // namespace

std::optional<std::string_view> geometry_key_of(const JsonValue& record) {
  const auto is_geometry = [](const JsonValue& value) {
    constexpr std::array types{"Point",   "MultiPoint",   "LineString",        "MultiLineString",
                               "Polygon", "MultiPolygon", "GeometryCollection"};
    return std::ranges::count(types, value["type"].text) > 0 &&
           (value["coordinates"].is_container() || value["geometries"].is_container());
  };
  const bool is_feature =
      record["type"].is("Feature") && (!record["geometry"].key.empty() || !record["properties"].key.empty());
  if (is_feature || is_geometry(record["geometry"])) return "geometry";
  return is_geometry(record) ? std::optional<std::string_view>("") : std::nullopt;
}

Contents geojson_contents(JsonIndex index, const JsonValue& crs, bool are_features,
                          const LoadOptions& options) {
  const JsonSchema& schema = index.schema();
  const auto& [points_with, other_shapes] = schema.shapes();
  const Row with_height = points_with[3] + points_with[4];
  const std::size_t coordinates = points_with[4] > 0 ? 4 : with_height > 0 ? 3 : points_with[2] > 0 ? 2 : 0;
  Contents contents{"GeoJSON"};
  std::vector<JsonColumn> columns = attribute_columns(schema, are_features);
  for (std::size_t axis = 0; axis < coordinates; ++axis) {
    if (axis < (points_with[2] > 0 ? 2 : 3)) contents.axes.push_back(columns.size());
    columns.push_back({std::string("geometry.") + "xyzm"[axis], schema.coordinates().value_or(0), axis});
  }
  if (with_height > 0 && points_with[2] > 0) {
    contents.notes.push_back(
        fmt::format("it is shown in 2D, because {} no height. For 3D, give --x geometry.x "
                    "--y geometry.y --z geometry.z",
                    counted(points_with[2], "point") + (points_with[2] == 1 ? " has" : " have")));
  }
  if (other_shapes > 0) {
    contents.notes.push_back(
        fmt::format("only a single point gives a position, and {} a line, a polygon or a MultiPoint of "
                    "several. To split those up, use ogr2ogr -explodecollections",
                    counted(other_shapes, "feature") + (other_shapes == 1 ? " is" : " are")));
  }
  contents.table = std::make_shared<JsonTable>(std::move(index), std::move(columns), system_named_by(crs));
  if (coordinates == 0 && contents.table->rows() > 0 && options.axes.empty() &&
      named_axes(contents.table->names()).empty()) {
    throw Error(
        "no points: no feature is a single point. Split MultiPoints with ogr2ogr -explodecollections, take "
        "the "
        "centroids of other shapes, as with QGIS, or choose properties with --x and --y");
  }
  return contents;
}

}  // namespace nearglow
