// JSON that holds records: JSON Lines, a list of objects, and GeoJSON in either form or as a collection.

#include <fmt/core.h>

#include <array>

#include "core/error.h"
#include "core/text.h"
#include "io/axes.h"
#include "io/json/geojson.h"
#include "io/json/table.h"
#include "io/text/other_formats.h"

namespace nearglow {
namespace {

constexpr std::size_t probe_bytes = 16 << 10;

/// The offset of the "{" or "[" that the text starts with. Empty if it is more likely a table's first cell.
std::optional<std::size_t> json_start(std::string_view head) {
  constexpr std::string_view spaces = " \t\r\n\x1e";
  const std::size_t start = head.find_first_not_of(spaces);
  const std::size_t second = head.find_first_not_of(spaces, start + 1);
  if (start == std::string_view::npos || second == std::string_view::npos) return std::nullopt;
  const std::string pair{head[start], head[second]};
  const bool is_alone =
      (pair[0] == '{' || pair[0] == '[') && (head[start + 1] == '\n' || head[start + 1] == '\r');
  constexpr std::array pairs{"{\"", "{}", "[{", "[[", "[]"};
  return is_alone || std::ranges::count(pairs, pair) > 0 ? std::optional(start) : std::nullopt;
}

/// Throws if the start of a document shows a known kind that has no records.
void refuse_known_json(const JsonValue& document) {
  const auto has = [&](std::string_view key) { return !document[key].is_null(); };
  if (document["type"].is("Topology") && (has("objects") || has("arcs") || has("transform")))
    refuse_format("TopoJSON", convert_layer);
  if (document["format"].is("nearglow session"))
    throw Error(
        "it is a nearglow session, and holds no points itself. Open it alone, under a name that ends in "
        ".nearglow");
  if (document["type"].is("CityJSON") && has("version"))
    refuse_format("CityJSON", "Convert it with cjio FILE export obj city.obj");
  if (has("geometryType") && (has("features") || has("fields") || has("spatialReference")))
    refuse_format("Esri JSON", convert_layer);
  if (!document["asset"]["version"].is_null()) {
    if (has("geometricError")) refuse_format("a 3D Tiles tileset", "Open the points that it was made from");
    refuse_format("a glTF model", convert_gltf);
  }
  if (has("cells") && has("nbformat"))
    refuse_format("a Jupyter notebook", "Run it, and save its table as CSV");
}

[[noreturn]] void refuse_recordless_json() {
  refuse_format("JSON that is neither GeoJSON nor a list of records",
                R"(Save it as JSON Lines, as with pandas.read_json(FILE).to_json("points.jsonl", )"
                R"(orient="records", lines=True))");
}

/// The list of a FeatureCollection, or null. Its "type" may come last, and other records have "features" too.
const JsonValue* features_of(const JsonValue& document) {
  const JsonValue& features = document["features"];
  const bool is_collection = document["type"].is("FeatureCollection") ||
                             (features.size > 1 && geometry_key_of(*features.first()) == "geometry");
  return features.kind == JsonValue::Kind::list && is_collection ? &features : nullptr;
}

void require_nothing_after(const FileBytes& text, std::size_t offset) {
  offset = JsonParser(text, probe_bytes).skip_gap(offset);
  if (offset < text.size())
    JsonFault{JsonFault::Cause::syntax, offset, "More follows the end of the document"}.raise(text);
}

void require_closed(const JsonIndex& index) {
  if (index.end_offset() == index.text().size())
    JsonFault{JsonFault::Cause::cut_short, index.end_offset()}.raise(index.text());
}

/// `list_offset` is that of the "[" of its features.
Contents read_collection(const SharedBytes& text, std::size_t start, std::size_t list_offset,
                         const LoadOptions& options, const ProgressRange& progress) {
  JsonIndex index(text, list_offset + 1, JsonSchema("geometry"), progress);
  require_closed(index);
  // The other members may lie on either side of the list, so the document is parsed with that emptied.
  std::string others(text->read(start, list_offset + 1 - start).view);
  const std::size_t skipped_bytes = index.end_offset() - others.size();
  others += text->read(index.end_offset(), max_line_bytes).view;
  const SharedBytes envelope = borrowed_bytes(others);
  JsonParser parser(*envelope, others.size());
  if (std::optional<JsonFault> fault = parser.parse(0)) {
    fault->offset += skipped_bytes;
    fault->raise(*text);
  }
  require_nothing_after(*text, skipped_bytes + parser.end_offset());
  return geojson_contents(std::move(index), parser.value()["crs"], /*are_features=*/true, options);
}

/// `first` is the first record, or as much of it as is sound.
Contents read_records(const SharedBytes& text, std::size_t begin, bool is_list, const JsonValue& first,
                      const LoadOptions& options, const ProgressRange& progress) {
  const std::optional<std::string_view> geometry_key = geometry_key_of(first);
  JsonIndex index(text, begin, JsonSchema(geometry_key), progress);
  if (is_list) require_closed(index);
  require_nothing_after(*text, index.end_offset() + (is_list ? 1 : 0));
  if (geometry_key) {
    const bool are_features = geometry_key->empty() || first["type"].is("Feature");
    return geojson_contents(std::move(index), first["crs"], are_features, options);
  }

  std::vector<JsonColumn> columns;
  if (index.schema().fields().front().is_flattened()) columns = json_columns(index.schema(), 0, "");
  return {is_list ? "JSON" : "JSON Lines", std::make_shared<JsonTable>(std::move(index), std::move(columns))};
}

/// One object alone is a document of some other kind, unless it has the names of axes, and no records within.
bool is_one_record(const JsonValue& object) {
  std::vector<std::string> keys;
  for (const JsonValue* member = object.first(); member != object.end(); member = member->end()) {
    const bool lists_objects = member->kind == JsonValue::Kind::list && member->size > 1 &&
                               member->first()->kind == JsonValue::Kind::object;
    if (lists_objects) return geometry_key_of(object).has_value();
    if (!member->is_container() && keys.size() < max_columns) keys.emplace_back(member->key);
  }
  return geometry_key_of(object) || !named_axes(keys).empty();
}

}  // namespace

std::optional<Contents> read_json(const SharedBytes& text, const LoadOptions& options,
                                  const ProgressRange& progress) {
  const std::optional<std::size_t> start = json_start(text->read(0, probe_bytes).view);
  if (!start) return std::nullopt;
  JsonParser parser(*text, probe_bytes);
  if (parser.at(*start) == '[') {
    const std::size_t first = parser.skip_gap(*start + 1);
    if (first < text->size() && parser.at(first) != '{' && parser.at(first) != ']') refuse_recordless_json();
    parser.parse(first);  // The index reports any fault.
    return read_records(text, first, /*is_list=*/true, parser.value(), options, progress);
  }

  std::optional<JsonFault> fault;
  for (const std::size_t most_bytes : {probe_bytes, max_line_bytes}) {
    fault = parser.parse(*start, most_bytes);
    if (const JsonValue* features = features_of(parser.value()))
      return read_collection(text, *start, parser.offset_of(*features), options, progress);
  }
  const JsonValue& first = parser.value();
  const bool is_alone = fault ? fault->cause == JsonFault::Cause::too_long
                              : JsonParser(*text, probe_bytes).skip_gap(parser.end_offset()) == text->size();
  if (is_alone) refuse_known_json(first);
  if (is_alone && options.axes.empty() && !is_one_record(first)) refuse_recordless_json();
  return read_records(text, *start, /*is_list=*/false, first, options, progress);
}

}  // namespace nearglow
