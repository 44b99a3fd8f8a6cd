#include <fmt/core.h>
#include <sys/stat.h>

#include <future>
#include <random>

#include "io/las/table.h"
#include "io/little_endian.h"
#include "tests/io/exporting.h"

namespace nearglow {
namespace {

using testing::Contains;

template <class Number>
std::vector<Number> numbers_from(std::string_view file, std::size_t offset, std::size_t count) {
  std::vector<Number> numbers(count);
  for (std::size_t i = 0; i < count; ++i) {
    numbers[i] = little_endian_at<Number>(file, offset + i * sizeof(Number));
  }
  return numbers;
}

std::vector<std::string> points_in(const std::string& file) {
  const Dataset dataset = load(file);
  std::vector<std::string> points(dataset.table->rows());
  for (Row row = 0; row < points.size(); ++row) {
    points[row] = dynamic_cast<const LasTable&>(dataset.table->stored()).records_of({&row, 1});
  }
  return points;
}

/// As "user:payload", apart from LASzip's.
std::vector<std::string> records_in(const std::string& file) {
  std::vector<std::string> records;
  for (const LasRecord& record : parse_las_header(file).records) {
    if (record.user != laz_record_user) records.push_back(fmt::format("{}:{}", record.user, record.payload));
  }
  return records;
}

class LasAndLaz : public Export, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (!NEARGLOW_HAS_LAZ && name == "out.laz") GTEST_SKIP() << "this build has no LASzip";
  }

  std::string saved(const std::string& source, const std::vector<Row>& rows = {},
                    const LoadOptions& options = {}) {
    return save(load(source, options), name, rows);
  }

  std::string name = std::string("out.") + GetParam();
};

TEST_P(LasAndLaz, EveryPointFormatKeepsItsRecordsWhateverTheirBits) {
  std::mt19937 random(1);
  for (int format = 0; format <= 10; ++format) {
    LasFile file = las_strip(format, 50);
    for (std::string& point : file.points) {
      std::ranges::generate(point, [&] { return static_cast<char>(random()); });
    }
    EXPECT_EQ(points_in(saved(las(file))), file.points) << format;
  }
}

TEST_P(LasAndLaz, EveryVersionGetsTheCountsAndBoundsOfTheChosenRows) {
  for (int minor_version = 0; minor_version <= 4; ++minor_version) {
    LasFile source = las_strip(1, 9);
    source.minor_version = minor_version;
    source.points[5][las_offsets::point_returns] = 5;
    const std::string file = saved(gzip(las(source)), {2, 3, 5});
    EXPECT_THAT(points_in(file), ElementsAre(source.points[2], source.points[3], source.points[5]));
    EXPECT_EQ(parse_las_header(file).minor_version, minor_version);
    EXPECT_THAT(numbers_from<std::uint32_t>(file, las_offsets::legacy_point_count, 6),
                ElementsAre(3, 0, 2, 0, 0, 1));
    EXPECT_THAT(numbers_from<double>(file, las_offsets::scales, 12),
                ElementsAre(0.5, 0.25, 2, 1000, 2000, -10, 1002.5, 1001, 2006.25, 2001, -14, -20));
  }
}

TEST_P(LasAndLaz, ExtendedFormatsHaveOnlyTheWideCounts) {
  const std::string file = saved(las(las_strip(6, 9)), {1, 2});
  EXPECT_THAT(numbers_from<std::uint32_t>(file, las_offsets::legacy_point_count, 6), testing::Each(0));
  EXPECT_THAT(numbers_from<Row>(file, las_offsets::point_count, 11),
              ElementsAre(2, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0));
}

TEST_P(LasAndLaz, ManyChunksKeepTheirOrder) {
  for (const int format : {0, 6}) {
    LasFile file{.minor_version = 4, .format = format};
    for (int i = 0; i < 100'003; ++i) {
      file.points.push_back(las_point(format, i, i < 50'000 ? 0 : i % 977 * (i % 31), -i));
    }
    EXPECT_TRUE(points_in(saved(las(file))) == file.points) << format;
  }
}

TEST_P(LasAndLaz, RecordsAreKeptUnlessTheyDescribeTheOldLayout) {
  LasFile source = las_strip(6, 5);
  source.records = {{"copc", 1, "info"}, {"mine", 7, "early"}};
  source.late_records = {{"copc", 1000, "tree"}, {"LASF_Projection", 2112, "LOCAL_CS[\"here\"]"}};
  const std::string file = saved(saved(las(source)), {1});
  EXPECT_THAT(records_in(file), ElementsAre("mine:early", "LASF_Projection:LOCAL_CS[\"here\"]"));
  EXPECT_EQ(load(file).crs, "here");
  EXPECT_THAT(load(file).notes, IsEmpty());
}

TEST_P(LasAndLaz, TheRangesOfExtraBytesAreThoseOfTheChosenRows) {
  constexpr std::size_t options_at = 3;
  constexpr int no_data_and_range = 1 | 2 | 4;
  LasFile source{.records = {{"LASF_Spec", 4,
                              las_descriptor("a", 4, no_data_and_range, packed<std::int64_t>({-99})) +
                                  las_descriptor("b", 9, no_data_and_range, packed({1.0}))}}};
  for (const std::int16_t value : std::vector<std::int16_t>{500, -99, 7, -3}) {
    source.points.push_back(las_point(0, 0, 0, 0) + packed({value}) + packed({1.0F}));
  }
  const std::string file = saved(las(source), {1, 2, 3});
  const std::string_view descriptors = parse_las_header(file).find("LASF_Spec", 4)->payload;
  EXPECT_THAT(numbers_from<std::int64_t>(descriptors, 64, 4), ElementsAre(-3, 0, 0, 7));
  EXPECT_EQ(descriptors[options_at], no_data_and_range);
  EXPECT_EQ(descriptors[192 + options_at], 1);
}

TEST_P(LasAndLaz, WaveformsStayWhereThePointsExpectThem) {
  for (const int minor_version : {3, 4}) {
    LasFile plain = las_strip(4, 5);
    plain.minor_version = minor_version;
    plain.late_records = {{"LASF_Spec", 65535, "waves"}};
    std::string source = las(plain);
    put_little_endian<std::uint64_t>(source.size() - 65, &source[las_offsets::waveforms_offset]);
    const std::string file = saved(saved(source), {1, 3});
    EXPECT_EQ(file.substr(parse_las_header(file).waveforms_offset), source.substr(source.size() - 65));
    EXPECT_THAT(told.notes, Contains(HasSubstr("all of the source's waveforms")));
  }
  saved(las(las_strip(4, 5)));
  EXPECT_THAT(told.notes, Contains(HasSubstr(".wdp")));
}

TEST_P(LasAndLaz, NoRowsGiveAnEmptyFile) {
  for (const std::string& source : {las(las_strip(6, 2)), std::string("x,y\n1,2\n3,4\n")}) {
    EXPECT_EQ(export_rows(load(source).records(), RowSet(2), folder.path(name), {}, progress).rows, 0);
    EXPECT_THAT(numbers_from<double>(contents(name), las_offsets::bounds, 6), testing::Each(0));
    EXPECT_THAT(refusal_of(contents(name)), HasSubstr("it has no rows"));
  }
}

TEST_P(LasAndLaz, OtherAxesChangeNoRecordAndGetANote) {
  const LasFile source = las_strip(1, 3);
  EXPECT_EQ(points_in(saved(las(source), {}, {.axes = {"gps_time", "z"}})), source.points);
  EXPECT_THAT(told.notes, ElementsAre(HasSubstr("lacks the column row. Export to .ply or .csv to keep it"),
                                      HasSubstr("not the chosen axes (gps_time, z)")));
}

TEST_P(LasAndLaz, APipeGetsTheSameBytes) {
  LasFile source = las_strip(6, 100);
  source.late_records = {{"mine", 1, "late"}};
  const std::string expected = saved(las(source));
  const std::string pipe = "pipe-" + name;
  ASSERT_EQ(mkfifo(folder.path(pipe).c_str(), 0600), 0);
  auto reading = std::async(std::launch::async, [&] { return contents(pipe); });
  export_rows(load(las(source)).records(), RowSet::all_of(100), folder.path(pipe), {}, progress);
  EXPECT_EQ(reading.get(), expected);
}

TEST_P(LasAndLaz, ACancelledExportLeavesNoFile) {
  progress.cancel();
  EXPECT_THROW(saved(las(las_strip(0, 3))), Cancelled);
  EXPECT_EQ(files(), 0);
}

TEST_P(LasAndLaz, OtherSourcesKeepTheirDecimalsAndNameWhatIsLeftOut) {
  const std::string file =
      saved("name,x,y,z\na,500000.125,5123456.789,-3\nb,,1,2\nc,612345.5,5200000.001,8848\n");
  EXPECT_EQ(rows_of(file), (Rows{{500000.125, 5123456.789, -3}, {612345.5, 5200000.001, 8848}}));
  EXPECT_THAT(numbers_from<double>(file, las_offsets::scales, 6), ElementsAre(0.001, 0.001, 1, 0, 5e6, 0));
  EXPECT_EQ(told.rows, 2);
  EXPECT_THAT(told.notes, ElementsAre(HasSubstr("only positions, so it lacks the columns row, name."),
                                      "it leaves out 1 row with no position"));
  EXPECT_EQ(rows_of(saved("lon,lat\n-179.1234567,-89.5\n179.9999999,0.0000001\n")),
            (Rows{{-179.1234567, -89.5, 0}, {179.9999999, 0.0000001, 0}}));
  EXPECT_EQ(told.notes.size(), 1);
}

TEST_P(LasAndLaz, NumbersOfAnySizeGetEightDigitsOfTheirRangeAndANote) {
  for (const double size : {1e-200, 1e-9, 1.0, 1e12, 1e300}) {
    const Rows exact{{size / 3, 1000 * size + size / 7, 0}, {-size, 1001 * size, 0}};
    const Rows back = rows_of(
        saved(fmt::format("x,y\n{},{}\n{},{}\n", exact[0][0], exact[0][1], exact[1][0], exact[1][1])));
    for (const std::size_t i : {0, 1, 2, 3}) {
      EXPECT_NEAR(back[i / 2][i % 2], exact[i / 2][i % 2], size * 1e-9);
    }
    EXPECT_THAT(told.notes, Contains(HasSubstr("rounds x by up to"))) << size;
  }
}

TEST_P(LasAndLaz, FloatsThatComeBackTheSameNeedNoNote) {
  saved(npy("'<f4'", "(2, 2)", packed({0.1F, 1 / 3.0F, -0.7F, 0.9F})));
  EXPECT_EQ(told.notes.size(), 1);
  saved(npy("'<f4'", "(2, 2)", packed({0.1F, 1.0F, 1e30F, 2.0F})));
  EXPECT_EQ(told.notes.size(), 2);
}

TEST_P(LasAndLaz, ColoursOfEveryEncodingGetSixteenBits) {
  const auto channels_of = [&](const std::string& columns, const std::string& cells) {
    return numbers_from<std::uint16_t>(points_in(saved("x,y," + columns + "\n1,2," + cells)).at(0), 20, 3);
  };
  EXPECT_THAT(channels_of("red,green,blue", "255,1,"), ElementsAre(0xFFFF, 0x0101, 0x8080));
  EXPECT_THAT(channels_of("red,green,blue", "65535,1,300"), ElementsAre(0xFFFF, 1, 300));
  EXPECT_THAT(channels_of("r,g,b", "1,0.25,0"), ElementsAre(0xFFFF, 0x4000, 0));
  EXPECT_THAT(channels_of("f_dc_0,f_dc_1,f_dc_2", "9,0,-9"), ElementsAre(0xFFFF, 0x8000, 0));
  EXPECT_THAT(channels_of("rgb", std::to_string(0x102030)), ElementsAre(0x1010, 0x2020, 0x3030));
  EXPECT_THAT(told.notes, ElementsAre(HasSubstr("positions and colours, so it lacks the column row.")));
}

INSTANTIATE_TEST_SUITE_P(Formats, LasAndLaz, testing::Values("las", "laz"),
                         [](const auto& format) { return format.param; });

TEST_F(Export, LazNeedsLaszipAndPointsThatCanBeReadAgain) {
  const Dataset wide = load(las({.points = {las_point(0, 0, 0, 0) + std::string(5000, 'e')}}));
  EXPECT_THAT(error_of([&] { save(wide, "out.laz"); }),
              HasSubstr(NEARGLOW_HAS_LAZ ? "5,000 extra bytes" : "out.laz: writing LAZ needs LASzip"));
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace nearglow
