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

}  // namespace

GeoColumns::GeoColumns(const arrow::Schema& schema) {
  Json geo = parsed_json(value_for(schema.metadata(), "geo"));
  if (!geo.is_object() || !geo["columns"].is_object() || !geo["primary_column"].is_string()) return;
  primary = geo["primary_column"];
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
