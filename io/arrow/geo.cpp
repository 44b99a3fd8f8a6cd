#include "io/arrow/geo.h"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <nlohmann/json.hpp>

namespace nearglow {
namespace {

using Json = nlohmann::json;

/// Not an object if the text is not one. What is nested absurdly deep is dropped, since printing recurses.
Json parsed_json(const std::string& text) {
  constexpr int most_depth = 64;
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth <= most_depth; },
      /*allow_exceptions=*/false);
}

std::string value_for(const std::shared_ptr<const arrow::KeyValueMetadata>& metadata,
                      const std::string& key) {
  return metadata ? metadata->Get(key).ValueOr("") : "";
}

std::shared_ptr<const arrow::KeyValueMetadata> as_metadata(const Json& geo) {
  return arrow::key_value_metadata({"geo"}, {geo.dump(-1, ' ', false, Json::error_handler_t::replace)});
}

/// Parquet names a coordinate system by a number, by the key of its PROJJSON, or by its definition.
Json crs_named(const std::string& name, const parquet::FileMetaData& footer) {
  if (name.starts_with("srid:")) return name == "srid:0" ? Json() : Json("EPSG:" + name.substr(5));
  const Json definition = parsed_json(
      name.starts_with("projjson:") ? value_for(footer.key_value_metadata(), name.substr(9)) : name);
  return definition.is_object() ? definition : Json(name);
}

const Json no_json;

/// These two give null if there is no such member or item.
const Json& member_of(const Json& object, const char* key) {
  return object.contains(key) ? object[key] : no_json;
}

const Json& item_of(const Json& array, std::size_t index) {
  return array.is_array() && index < array.size() ? array[index] : no_json;
}

/// A string, or an integer's digits.
std::string word_in(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_number_integer() ? value.dump() : "";
}

CoordinateSystem single_system_in(const Json& projjson) {
  const Json& crs = projjson.contains("source_crs") ? projjson["source_crs"] : projjson;
  CoordinateSystem system{word_in(member_of(crs, "name"))};
  if (const Json& id = member_of(crs, "id"); id.is_object())
    system.code = word_in(member_of(id, "authority")) + ':' + word_in(member_of(id, "code"));
  const Json& unit = member_of(item_of(member_of(member_of(crs, "coordinate_system"), "axis"), 0), "unit");
  const Json& factor = member_of(unit, "conversion_factor");
  if (word_in(unit) == "metre") system.unit_metres = 1;
  if (word_in(member_of(unit, "type")) == "LinearUnit" && factor.is_number())
    system.unit_metres = factor.get<double>();
  return system;
}

/// A column's "crs" is PROJJSON, or in early files WKT or a code. Absent, it means longitude and latitude.
CoordinateSystem system_of_column(const Json& column) {
  if (!column.is_object()) return {};
  if (!column.contains("crs")) return {"WGS 84", "OGC:CRS84"};
  const Json& crs = column["crs"];
  if (const std::string text = word_in(crs); !text.empty())
    return text.find('[') == std::string::npos ? CoordinateSystem{.code = text} : system_in_wkt(text);
  const Json& parts = member_of(crs, "components");
  if (parts.is_null()) return single_system_in(crs);
  return compound_system(single_system_in(crs), single_system_in(item_of(parts, 0)),
                         single_system_in(item_of(parts, 1)));
}

}  // namespace

GeoColumns::GeoColumns(const arrow::Schema& schema) {
  Json geo = parsed_json(value_for(schema.metadata(), "geo"));
  if (!geo.is_object() || !geo["columns"].is_object() || !geo["primary_column"].is_string()) return;
  primary = geo["primary_column"];
  system = system_of_column(member_of(geo["columns"], primary.c_str()));
  system.definition = member_of(member_of(geo["columns"], primary.c_str()), "crs").dump();
  for (const auto& [name, column] : geo["columns"].items()) {
    if (!column.is_object() || schema.GetFieldIndex(name) < 0) continue;
    names.push_back(name);
    column.erase("bbox");
    column.erase("covering");
  }
  if (!names.empty()) for_subset = as_metadata(geo);
}

std::shared_ptr<const arrow::KeyValueMetadata> geo_metadata_of(const parquet::FileMetaData& footer) {
  if (!value_for(footer.key_value_metadata(), "geo").empty()) return footer.key_value_metadata();
  Json geo{{"version", "1.1.0"}};
  for (int index = 0; index < footer.num_columns(); ++index) {
    const parquet::ColumnDescriptor& stored = *footer.schema()->Column(index);
    const auto* planar = dynamic_cast<const parquet::GeometryLogicalType*>(stored.logical_type().get());
    const auto* spherical = dynamic_cast<const parquet::GeographyLogicalType*>(stored.logical_type().get());
    if ((planar == nullptr && spherical == nullptr) || stored.path()->ToDotVector().size() > 1) continue;
    geo.emplace("primary_column", stored.name());
    Json& column = geo["columns"][stored.name()] = {{"encoding", "WKB"}, {"geometry_types", Json::array()}};
    if (const std::string& crs = planar != nullptr ? planar->crs() : spherical->crs(); !crs.empty())
      column["crs"] = crs_named(crs, footer);
    if (spherical != nullptr) column["edges"] = "spherical";
  }
  return geo.contains("columns") ? as_metadata(geo) : nullptr;
}

}  // namespace nearglow
