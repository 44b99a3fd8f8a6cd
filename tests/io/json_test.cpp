#include <fmt/core.h>

#include "io/limits.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

std::string feature(const std::string& type, const std::string& coordinates, const std::string& more = "") {
  return fmt::format(R"({{"geometry":{{"coordinates":{},"type":"{}"}},{}"type":"Feature"}})", coordinates,
                     type, more);
}

std::string collection(const std::string& features, const std::string& more = "") {
  return R"({"features":[)" + features + "]," + more + R"("type":"FeatureCollection"})";
}

TEST(JsonLines, KeysBecomeColumnsInAnyOrderAndAtAnyDepth) {
  const Dataset records = load(
      "\xEF\xBB\xBF"
      R"({"x":1,"y":2.5,"pos":{"a":[1,2],"b":true},"tags":[1,2,3,4,5]})"
      "\r\n\r\n"
      R"({"tags":["a"],"y":4,"late":"yes","x":3,"pos":{"a":[7]}})");
  EXPECT_EQ(records.format, "JSON Lines");
  EXPECT_EQ(rows_of(records), (Rows{{1, 2.5}, {3, 4}}));
  EXPECT_THAT(records.table->names(), ElementsAre("x", "y", "pos.a[0]", "pos.a[1]", "pos.b", "tags", "late"));
  EXPECT_THAT(records.table->record(1), ElementsAre(Cell(std::int64_t{3}), Cell(4.0), Cell(std::int64_t{7}),
                                                    Cell(), Cell(), Cell(R"(["a"])"), Cell("yes")));
  EXPECT_TRUE(records.table->info(4).is_boolean);
}

TEST(JsonLines, ValuesKeepTheirTypesAndDigits) {
  const Dataset records = load(
      R"({"x":0.1,"y":2,"i":-9007199254740993,"u":18446744073709551615,"h":123456789012345678901,"m":1,"n":NaN})"
      R"({"x":1,"y":-Infinity,"i":null,"u":1,"h":1,"m":"007","n":5,"s":"\"\u00e9\n\ud83d\ude00\ud83d\\ud83d"})");
  EXPECT_THAT(records.table->record(0),
              ElementsAre(Cell(0.1), Cell(2.0), Cell(std::int64_t{-9007199254740993}), Cell(UINT64_MAX),
                          Cell("123456789012345678901"), Cell("1"), Cell(), Cell()));
  EXPECT_THAT(records.table->record(1),
              ElementsAre(Cell(1.0), Cell(-double{INFINITY}), Cell(), Cell(std::uint64_t{1}), Cell("1"),
                          Cell("007"), Cell(std::int64_t{5}), Cell("\"é\n😀\uFFFD\\ud83d")));
  EXPECT_EQ(rows_of(R"({"lat":"1.5","lon":"2"})"), (Rows{{2, 1.5}}));
  EXPECT_EQ(rows_of(R"({"features":[5,6],"x":1,"y":2})"
                    "\n"
                    R"({"features":[],"x":3,"y":4})"),
            (Rows{{1, 2}, {3, 4}}));
}

TEST(JsonRecords, ThreadsAreNotMisledByRecordsWithinStringsAndLists) {
  const std::string inner = repeat(R"({"x":-1,"y":-1},)", 40) + "{}";
  std::string list = "[";
  Rows expected;
  for (int row = 0; row < 1500; ++row) {
    list += fmt::format(R"({{"in":[{}],"s":"{}","x":{},"y":1}},)", inner, repeat("},{", 50), row);
    expected.push_back({static_cast<double>(row), 1});
  }
  expected.push_back({-5, 0.5});
  const Dataset records = load(list + R"({"late":7,"y":0.5,"x":-5}])");
  EXPECT_EQ(records.format, "JSON");
  EXPECT_EQ(rows_of(records), expected);
  EXPECT_EQ(cell_named(records, 1500, "late"), Cell(std::int64_t{7}));
  EXPECT_THAT(refusal_of(list + "\n{\"x\" 1}]"), HasSubstr("faulty on line 2"));
}

TEST(GeoJson, AFeatureWithNoPointKeepsItsRow) {
  const Dataset features = load(collection(
      feature("Point", "[1,2,3]", R"("id":"a","properties":{"x":9,"y":9,"tag":{"n":1}},"bbox":[1,2,1,2],)") +
      ",\n" + R"({"type":"Feature","geometry":null,"properties":[]},)" +
      feature("LineString", "[[1,2],[3,4]]") + "," + feature("MultiPoint", "[[4,5,6]]", R"("id":7,)") + "," +
      feature("MultiPoint", "[[1,2],[3,4]]") + "," + feature("Polygon", "[[[1,2]]]") + "," +
      feature("Point", "[]")));
  EXPECT_EQ(features.format, "GeoJSON");
  EXPECT_EQ(rows_of(features), (Rows{{1, 2, 3}, {}, {}, {4, 5, 6}, {}, {}, {}}));
  EXPECT_THAT(features.table->names(),
              ElementsAre("x", "y", "tag.n", "id", "geometry.x", "geometry.y", "geometry.z"));
  EXPECT_EQ(cell_named(features, 3, "id"), Cell("7"));
  EXPECT_THAT(features.notes,
              ElementsAre(HasSubstr("3 features are a line"), HasSubstr("5 rows have no position")));
  EXPECT_THAT(refusal_of(collection(feature("MultiPoint", "[[1,2],[3,4]]"))),
              HasSubstr("no feature is a single point"));
}

TEST(GeoJson, FeaturesMayStandAloneOrInASequence) {
  const std::string flat = feature("Point", "[1,2]");
  const std::string high = feature("Point", "[3,4,5]");
  EXPECT_EQ(rows_of(high), (Rows{{3, 4, 5}}));
  EXPECT_EQ(rows_of(R"({"type":"Point","coordinates":[1,2]})"), (Rows{{1, 2}}));
  const std::vector files{flat + "\n" + high, "\x1e" + flat + "\n\x1e" + high,
                          gzip("[" + flat + "," + high + "]")};
  for (const std::string& file : files) {
    EXPECT_EQ(rows_of(file), (Rows{{1, 2}, {3, 4}}));
    EXPECT_THAT(notes_of(file), HasSubstr("1 point has no height"));
  }
}

TEST(GeoJson, TheCoordinateSystemIsLongitudeAndLatitudeUnlessItIsNamed) {
  const std::string point = feature("Point", "[1,2]");
  EXPECT_EQ(load(collection(point)).crs, "WGS 84 (OGC:CRS84)");
  EXPECT_EQ(
      load(collection(point, R"("crs":{"type":"name","properties":{"name":"urn:ogc:def:crs:EPSG::2154"}},)"))
          .crs,
      "EPSG:2154");
}

TEST(Json, ACutOrJoinedDocumentIsRefused) {
  const std::string file = collection(feature("Point", "[1,2]") + "," + feature("Point", "[3,4]"));
  expect_every_cut_refused(file);
  expect_every_cut_refused(R"([{"x":1,"y":2},{"x":3,"y":4}])");
  expect_damage_survived(file, 3);
  EXPECT_THAT(refusal_of("{\"x\":1,\"y\":2}\n{\"x\":3,\"y\":4"),
              AllOf(HasSubstr("cut short"), HasSubstr("line 2")));
  EXPECT_THAT(refusal_of(file + "\n" + file), HasSubstr("More follows"));
  EXPECT_THAT(refusal_of("{\"x\":1,\"y\":2}\n[3,4]\n"), HasSubstr("must be an object"));
}

TEST(Json, NoKeyOrRecordIsDroppedUnseen) {
  const Dataset cafe = load(R"({"type": "cafe", "geometry": {"type": "Point", "coordinates": [1, 2]}})");
  EXPECT_EQ(text_at(cafe, 0, 0), "cafe");
  EXPECT_THAT(refusal_of(R"({"lat": 1, "lon": 2, "points": [{"lat": 3, "lon": 4}]})"), HasSubstr("JSON"));
}

TEST(Json, TheLimitsHold) {
  const std::string start = R"({"x":1,"y":2,"a":)";
  EXPECT_THAT(refusal_of(start + repeat("[", 100'000)), HasSubstr("nested too deep"));
  EXPECT_EQ(load(start + repeat("[", 100) + "1" + repeat("]", 100) + "}").table->names().size(), 3);
  EXPECT_THAT(error_of([&] { load_in_memory(start + '"' + std::string(max_line_bytes, 'a') + "\"}"); }),
              HasSubstr("longer than 16"));
  const std::string row = "[" + repeat("1,", 499) + "1]";
  EXPECT_THAT(error_of([&] { load_in_memory(start + "[" + repeat(row + ",", 499) + row + "]}"); }),
              HasSubstr("more than 100,000 columns"));
}

TEST(Json, OtherDocumentsAreRefusedByName) {
  EXPECT_THAT(refusal_of(R"({"type":"Topology","objects":{},"arcs":[]})"), HasSubstr("TopoJSON"));
  EXPECT_THAT(refusal_of(R"({"asset":{"version":"2.0"},"scene":0})"), HasSubstr("glTF"));
  EXPECT_THAT(refusal_of(R"({"format":"nearglow session","version":1})"), HasSubstr("a nearglow session"));
  EXPECT_THAT(refusal_of(R"({"x":{"0":1,"1":2},"y":{"0":3,"1":4}})"), HasSubstr("orient=\"records\""));
  EXPECT_EQ(rows_of("[m],x,y\n7,1,2\n"), (Rows{{1, 2}}));
}

}  // namespace
}  // namespace nearglow
