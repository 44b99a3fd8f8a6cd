#include "tests/io/loading.h"

namespace nearglow {
namespace {

using Fields = std::vector<std::pair<std::string, std::uint64_t>>;

void expect_fields(const Dataset& dataset, const Fields& fields) {
  for (const auto& [name, value] : fields) {
    EXPECT_EQ(cell_named(dataset, 0, name), Cell(value)) << name;
  }
}

Dataset one_point(int format, int minor_version = 4) {
  return load(las({minor_version, format, {las_point(format, 2, 4, -1)}}));
}

TEST(Las, EveryVersionScalesItsCoordinates) {
  for (int minor_version = 0; minor_version <= 4; ++minor_version) {
    const Dataset dataset = load(las({minor_version, 1, {las_point(1, 2, 4, -1), las_point(1, -2, 0, 5)}}));
    EXPECT_EQ(rows_of(dataset), (Rows{{1001, 2001, -12}, {999, 2000, 0}})) << minor_version;
    EXPECT_EQ(dataset.format, "LAS");
  }
}

TEST(Las, EveryPointFormatEndsWithItsOwnLastField) {
  const std::vector<std::pair<std::string, Cell>> last{{"point_source_id", std::uint64_t{42}},
                                                       {"gps_time", 2.5},
                                                       {"blue", std::uint64_t{257}},
                                                       {"blue", std::uint64_t{257}},
                                                       {"z_t", 4.0F},
                                                       {"z_t", 4.0F},
                                                       {"gps_time", 2.5},
                                                       {"blue", std::uint64_t{257}},
                                                       {"nir", std::uint64_t{77}},
                                                       {"z_t", 4.0F},
                                                       {"z_t", 4.0F}};
  for (int format = 0; format <= 10; ++format) {
    const Dataset dataset = one_point(format);
    EXPECT_EQ(std::pair(dataset.table->names().back(), dataset.table->record(0).back()), last[format])
        << format;
  }
}

TEST(Las, LegacyBitFieldsAreColumns) {
  const Dataset dataset = one_point(0);
  expect_fields(dataset, {{"intensity", 900},
                          {"return_number", 2},
                          {"number_of_returns", 3},
                          {"scan_direction_flag", 0},
                          {"edge_of_flight_line", 1},
                          {"classification", 6},
                          {"synthetic", 1},
                          {"key_point", 0},
                          {"withheld", 1},
                          {"user_data", 7}});
  EXPECT_EQ(cell_named(dataset, 0, "scan_angle_rank"), Cell(std::int64_t{-10}));
  expect_fields(one_point(0, 0), {{"classification", 0b101'00110}});
}

TEST(Las, ExtendedBitFieldsAreColumns) {
  const Dataset dataset = one_point(6);
  expect_fields(dataset, {{"return_number", 9},
                          {"number_of_returns", 12},
                          {"synthetic", 1},
                          {"key_point", 0},
                          {"withheld", 1},
                          {"overlap", 1},
                          {"scanner_channel", 2},
                          {"scan_direction_flag", 0},
                          {"edge_of_flight_line", 1},
                          {"classification", 200},
                          {"user_data", 7}});
  EXPECT_EQ(cell_named(dataset, 0, "scan_angle"), Cell(-3.0));
  EXPECT_EQ(rows_of(las({4, 6, {las_point(6, 0, 0, 0)}}), {.axes = {"scanner_channel", "return_number"}}),
            (Rows{{2, 9}}));
}

TEST(Las, ExtraBytesHaveNamesItemsScalesAndNoData) {
  const std::string descriptors =
      las_descriptor("height", 4, 1 | 8 | 16, packed<std::int64_t>({-99}), packed({0.5}), packed({100.0})) +
      las_descriptor("pair", 11, 8, "", packed<double>({2, 3})) + las_descriptor("blob", 0, 1) +
      las_descriptor("gain", 9, 1, packed({0.1}));
  const auto point = [](std::int16_t height, float gain) {
    return las_point(0, 0, 0, 0) + packed({height}) + "\5\6\7" + packed({gain}) + "\x08";
  };
  const std::string file = las({.points = {point(3, 0.1F), point(-99, 2)},
                                .records = {{"other", 4, "a"}, {"LASF_Spec", 4, descriptors}}});
  const Dataset dataset = load(file);
  const std::vector<std::string>& names = dataset.table->names();
  const std::vector<Cell> record = dataset.table->record(0);
  EXPECT_THAT(std::vector(names.end() - 6, names.end()),
              ElementsAre("height", "pair[0]", "pair[1]", "blob[0]", "gain", "extra_bytes[0]"));
  EXPECT_EQ(std::vector(record.end() - 6, record.end()),
            (std::vector<Cell>{101.5, 10.0, 18.0, std::uint64_t{7}, {}, std::uint64_t{8}}));
  EXPECT_EQ(rows_of(file, {.axes = {"x", "height"}}), (Rows{{1000, 101.5}, {}}));
}

TEST(Las, ADescriptorThatDoesNotFitLeavesPlainBytes) {
  LasFile file = las_strip(0, 1);
  file.records = {{"LASF_Spec", 4, las_descriptor("wide", 10)}};
  EXPECT_EQ(load(las(file)).table->names().back(), "extra_bytes[1]");
}

TEST(Las, RecordsAfterThePointsAreReadAndAreNoPoints) {
  LasFile file = las_strip(6, 3);
  file.late_records = {{"LASF_Spec", 4, las_descriptor("late", 3)}};
  EXPECT_EQ(load(las(file)).table->names().back(), "late");
  file.count = 0;
  EXPECT_EQ(load(las(file)).table->rows(), 3);
  EXPECT_THAT(notes_of(las(file)), HasSubstr("counts no points, and its size suggests 3"));
}

TEST(Las, SixteenBitColoursAreUsed) {
  EXPECT_THAT(colors_of(las(las_strip(7, 1))), ElementsAre(color_from_rgb(255, 128, 1)));
}

TEST(Las, FaultyHeadersAreRefusedWithTheCause) {
  const std::string point = las_point(0, 0, 0, 0);
  EXPECT_THAT(refusal_of(las({4, 0, {point}, 1ULL << 62})), HasSubstr("there is room for 1"));
  EXPECT_THAT(refusal_of(las({2, 11, {point}})), HasSubstr("point format 11"));
  EXPECT_THAT(refusal_of(las({2, 3, {point}})), HasSubstr("20 bytes, and point format 3 needs 34"));
  EXPECT_THAT(refusal_of(las({2, 0, {point}}).replace(131, 8, packed({0.0}))),
              HasSubstr("gives x a scale of 0"));
  expect_every_cut_refused(las(las_strip(6, 2)));
}

}  // namespace
}  // namespace nearglow
