#include "dataset/column_names.h"
#include "io/crs/coordinate_system.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

using Named = std::pair<std::string, std::string>;
using GeoKey = std::array<std::uint16_t, 4>;

const std::string oregon_wkt =
    R"wkt(PROJCS["Oregon (ft), [GIC]",GEOGCS["NAD83",UNIT["degree",0.01745],AUTHORITY["EPSG","4269"]],
          UNIT["foot",0.3048,AUTHORITY["EPSG","9002"]],AUTHORITY["EPSG","2992"]])wkt";
const std::string oregon_label = "Oregon (ft), [GIC] (EPSG:2992)";

LasFile::Record wkt_record(const std::string& text) {
  return {"LASF_Projection", 2112, text + '\0'};
}

LasFile::Record key_record(const std::vector<GeoKey>& keys) {
  std::string payload = packed<std::uint16_t>({1, 1, 0, static_cast<std::uint16_t>(keys.size())});
  for (const GeoKey& key : keys) {
    payload += packed({key[0], key[1], key[2], key[3]});
  }
  return {"LASF_Projection", 34735, payload};
}

std::string las_with(const std::vector<LasFile::Record>& records) {
  return las({.points = {las_point(0, 1, 2, 3)}, .records = records});
}

Named named(const Dataset& dataset) {
  return {dataset.crs, dataset.length_unit};
}

Named named_by_wkt(const std::string& text) {
  return named(load(las_with({wkt_record(text)})));
}

Named named_by_keys(const std::vector<GeoKey>& keys, const std::string& texts = "") {
  return named(load(las_with({key_record(keys), {"LASF_Projection", 34737, texts}})));
}

TEST(Crs, WellKnownTextGivesTheOutermostNameCodeAndUnit) {
  EXPECT_EQ(named_by_wkt(oregon_wkt), Named(oregon_label, "ft"));
  EXPECT_EQ(named_by_wkt(R"(GEOGCS["WGS 84",UNIT["radian",1]])"), Named("WGS 84", ""));
  const std::string lambert = R"(PROJCRS["Lambert-93",CS[Cartesian,2],
      AXIS["E",east,LENGTHUNIT["metre",1]],ID["EPSG",2154]])";
  EXPECT_EQ(named_by_wkt(lambert), Named("Lambert-93 (EPSG:2154)", "m"));
  EXPECT_EQ(named_by_wkt("BOUNDCRS[SOURCECRS[" + lambert + "],TARGETCRS[]]"), named_by_wkt(lambert));
}

TEST(Crs, HeightsInAnotherUnitLeaveAUnitOnlyToThePlane) {
  const std::string file =
      las_with({wkt_record(R"(COMPD_CS["Both",)" + oregon_wkt +
                           R"(,VERT_CS["NAVD88",UNIT["metre",1],AUTHORITY["EPSG","5703"]]])")});
  EXPECT_EQ(named(load(file)), Named("Both (EPSG:2992 + EPSG:5703)", ""));
  EXPECT_EQ(load(file, {.axes = {"x", "y"}}).length_unit, "ft");
}

TEST(Crs, GeoTiffKeysGiveACodeAndPerhapsAName) {
  EXPECT_EQ(named_by_keys({{3072, 0, 1, 26917}}), Named("NAD83 / UTM zone 17N (EPSG:26917)", "m"));
  EXPECT_EQ(named_by_keys({{3072, 0, 1, 2154}}), Named("EPSG:2154", ""));
  EXPECT_EQ(named_by_keys({{1024, 0, 1, 2}, {2048, 0, 1, 4326}, {3076, 0, 1, 9001}}),
            Named("WGS 84 (EPSG:4326)", ""));
  EXPECT_EQ(named_by_keys({{1024, 0, 1, 1}, {3072, 0, 1, 32767}, {3073, 34737, 16, 2}, {3076, 0, 1, 9003}},
                          "a|PCS Name = Mine|b|"),
            Named("Mine", "ft"));
}

TEST(Crs, TheHeaderChoosesBetweenTwoDescriptions) {
  std::string file = las_with({wkt_record(oregon_wkt), key_record({{3072, 0, 1, 2154}})});
  EXPECT_EQ(load(file).crs, "EPSG:2154");
  file[6] = 16;
  EXPECT_EQ(load(file).crs, oregon_label);
}

TEST(Crs, ItHoldsOnlyForTheFilesOwnAxes) {
  Progress progress;
  Dataset dataset = load(las_with({wkt_record(oregon_wkt)}));
  const auto change_to = [&](const std::vector<std::size_t>& axes) {
    dataset = with_axes(dataset, axes, progress);
    return named(dataset);
  };
  const std::size_t intensity = column_named(dataset.table->names(), "intensity");
  EXPECT_EQ(change_to({0, 1, intensity}), Named(oregon_label, ""));
  EXPECT_EQ(change_to({0, 2}), Named("", "ft"));
  EXPECT_EQ(change_to({0, intensity}), Named());
  EXPECT_EQ(change_to({0, 1}), Named(oregon_label, "ft"));
}

TEST(Crs, AbsentOrDamagedDescriptionsAreSurvived) {
  EXPECT_EQ(named(load("x,y\n1,2\n")), Named());
  EXPECT_EQ(named(load(las_with({}))), Named());
  EXPECT_EQ(named_by_wkt("LOCAL_CS[\"a\nb\"]").first.find('\n'), std::string::npos);
  EXPECT_FALSE(system_in_wkt(repeat("BOUNDCRS[SOURCECRS[", 10'000)).is_known());
  expect_damage_survived(las_with({wkt_record(oregon_wkt), key_record({{3073, 34737, 99, 99}})}), 3);
}

}  // namespace
}  // namespace nearglow
