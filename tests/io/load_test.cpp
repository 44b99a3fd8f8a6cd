#include <cstdio>
#include <filesystem>
#include <random>

#include "io/byte_stream.h"
#include "io/take_positions.h"
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

using namespace std::string_literals;

Dataset load_file(const std::string& path) {
  Progress progress;
  return load_dataset(path, {}, progress);
}

/// More than one block of reading, with a last point that shows the end was reached.
std::string long_text() {
  return "x,y,note\n" + repeat("1,2," + std::string(1000, 'a') + '\n', 9000) + "3,4,z\n";
}

void expect_long_text(const Dataset& dataset) {
  EXPECT_EQ(dataset.bounds.points, 9001);
  EXPECT_EQ(dataset.bounds.max, Point(3, 4, 0));
}

TEST(Load, AFileIsToldByItsContentsAndOutlivedByItsTable) {
  const ScratchFolder folder;
  const std::string path = folder.write("points.npy", long_text());
  const Dataset dataset = load_file(path);
  std::filesystem::remove(path);
  expect_long_text(dataset);
  EXPECT_EQ(dataset.name, path);
  EXPECT_EQ(dataset.format, "CSV");
  EXPECT_EQ(text_at(dataset, 9000, 2), "z");
}

TEST(Load, ADashIsStandardInput) {
  const ScratchFolder folder;
  ASSERT_NE(std::freopen(folder.write("input", long_text()).c_str(), "rb", stdin), nullptr);
  expect_long_text(load_file("-"));
}

TEST(Load, AFileThatCannotBeOpenedIsNamed) {
  const ScratchFolder folder;
  EXPECT_THAT(error_of([&] { load_file(folder.path("gone")); }),
              StartsWith(folder.path("gone") + ": cannot open"));
  EXPECT_THAT(error_of([&] { load_file(folder.path()); }), HasSubstr("a folder"));
}

TEST(Load, AFileThatShrinksIsRefused) {
  const ScratchFolder folder;
  const auto stream = stream_file(folder.write("points.csv", repeat("1,2\n", 10'000)));
  std::filesystem::resize_file(folder.path("points.csv"), 100);
  Progress progress;
  EXPECT_THAT(error_of([&] { stream->read_all(ProgressRange(progress)); }), HasSubstr("shrank"));
}

TEST(Load, GzipIsUnpackedWithAllItsMembers) {
  EXPECT_EQ(rows_of(gzip("x,y\n1,") + gzip("") + gzip("2\n3,4\n") + "\0\0"s), (Rows{{1, 2}, {3, 4}}));
  expect_long_text(load(gzip(long_text())));
}

TEST(Load, BrokenGzipIsRefused) {
  std::string bytes = gzip("x,y\n1,2\n");
  EXPECT_THAT(refusal_of(bytes.substr(0, bytes.size() - 1)), HasSubstr("cut short"));
  ++bytes[bytes.size() - 6];
  EXPECT_THAT(refusal_of(bytes), HasSubstr("damaged"));
}

TEST(Load, GzipThatUnpacksWithoutMeasureIsRefused) {
  EXPECT_THAT(refusal_of(repeat(gzip(repeat("1,2\n", 250'000)), 2000)), HasSubstr("unpacks to over 256 MB"));
}

TEST(Load, OtherFormatsAreRefusedAsWhatTheySeemToBe) {
  const std::string binary = "\1\2\3\4\5\6";
  EXPECT_THAT(refusal_of("\x89PNG\r\n"), StartsWith("sample: it seems to be a PNG picture"));
  EXPECT_THAT(refusal_of("PK\3\4"), HasSubstr("ZIP"));
  EXPECT_THAT(refusal_of("\x89HDF\r\n"), HasSubstr("HDF5"));
  EXPECT_THAT(refusal_of(binary), HasSubstr("binary"));
  EXPECT_EQ(rows_of("PAR1,PAR2\n1,2\n"), (Rows{{1, 2}}));
}

TEST(Load, TextThatStartsLikeAnotherFormatIsText) {
  EXPECT_EQ(rows_of("ply x y\n7 1 2\n"), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of("fields x y\n7 1 2\n"), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of("LASF,x,y\n7,1,2\n"), (Rows{{1, 2}}));
}

TEST(Load, OptionalFormatsAreListedOnlyIfTheyAreBuilt) {
  const std::vector<std::string> names = readable_formats();
  EXPECT_THAT(names, testing::IsSupersetOf({"CSV", "NPY", "PLY", "PCD", "LAS"}));
  EXPECT_EQ(std::count(names.begin(), names.end(), "LAZ"), NEARGLOW_HAS_LAZ);
  EXPECT_EQ(std::count(names.begin(), names.end(), "Parquet"), NEARGLOW_HAS_ARROW);
}

TEST(Load, WithoutLaszipALazFileSaysWhatToInstall) {
  if (NEARGLOW_HAS_LAZ) GTEST_SKIP() << "this build has LASzip";
  EXPECT_THAT(refusal_of(las({.format = 0x80, .points = {std::string(20, 'a')}})),
              HasSubstr("Install LASzip"));
}

TEST(Load, WithoutArrowItsFilesSayWhatToInstall) {
  if (NEARGLOW_HAS_ARROW) GTEST_SKIP() << "this build has Apache Arrow";
  EXPECT_THAT(refusal_of("PAR1\1\2\3\4\5\6"), AllOf(HasSubstr("Parquet"), HasSubstr("Install Apache Arrow")));
  EXPECT_THAT(refusal_of("ARROW1\0\0\1\2\3\4"s),
              AllOf(HasSubstr("Feather"), HasSubstr("Install Apache Arrow")));
}

TEST(Load, AFileWithoutPointsIsRefusedWithTheCause) {
  EXPECT_EQ(refusal_of(""), "sample: it is empty");
  EXPECT_THAT(refusal_of("x,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal_of("name,town\na,b\n"), HasSubstr("numeric columns. Its columns are: name, town"));
  EXPECT_THAT(refusal_of("x,y\n1,12N\n"), HasSubstr("on line 2, where \"y\" is \"12N\""));
}

TEST(Load, SenselessOptionsAreAUsageError) {
  EXPECT_THROW(load("1,2", {.axes = {"0"}}), UsageError);
  EXPECT_THROW(load("1,2", {.separator = '"'}), UsageError);
  EXPECT_THROW(load("1,2", {.decimal = ';'}), UsageError);
}

TEST(Load, ProgressReachesOneAndALoadCanBeCancelled) {
  Progress progress;
  load_dataset("sample", {}, progress, "1,2\n");
  EXPECT_EQ(progress.fraction(), 1);
  progress.cancel();
  EXPECT_THROW(load_dataset("sample", {}, progress, "1,2\n"), Cancelled);
}

TEST(Load, DamagedFilesGivePointsOrAOneLineError) {
  const std::array samples{
      "sep=;\nTitle\nn;x;y\n\"a\n\"\"\";1.234,5;(2)\n#b;3;4\n;;\n"s, "# x [m] y\n2\n1 2\n3\t4\n"s,
      "\xFF\xFEx\0,\0y\0\n\0001\0,\0002\0"s,
      "\x93NUMPY\1\0\x4A\0{'descr':[('a','<u1',(2,)),('b','|S1')],'fortran_order':True,'shape':(2,)}abcdef"s};
  const std::string alphabet = "\"\"\n\r,;\t .-#\\09eU'()[]\0\xA0\xEF"s;
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string bytes = samples[round % samples.size()];
    for (auto edits = random() % 4; edits > 0; --edits) {
      bytes.replace(random() % bytes.size(), random() % 3, random() % 3,
                    alphabet[random() % alphabet.size()]);
    }
    const std::string message = error_of([&] {
      const Dataset dataset = load_variant(bytes, round);
      EXPECT_GT(dataset.bounds.points, 0);
      EXPECT_EQ(dataset.table->record(dataset.table->rows() - 1).size(), dataset.table->names().size());
    });
    ASSERT_EQ(message.find_first_of("\n\r\0"s), std::string::npos) << message;
  }
}

TEST(TakePositions, Float32IsUsedOnlyIfItLosesNothing) {
  const std::string exact = "x,y\n0.1,\n" + repeat("0.5,16777216\n", 40'000);
  EXPECT_EQ(load(exact).points.positions().type, NumberType::float32);
  EXPECT_EQ(load("1,1e39\n").points.positions().type, NumberType::float64);
  const Dataset dataset = load(exact + "0.1,16777217\n");
  EXPECT_EQ(dataset.points.positions().type, NumberType::float64);
  EXPECT_EQ(point_at(dataset.points.positions(), 40'001), Point(0.1, 16777217, 0));
}

TEST(TakePositions, AnyColumnsCanBeTakenAndBoundsLeaveOutRowsWithGaps) {
  const Dataset dataset = load("x,y,w\n1,2,3\n90,90,\n-4,5,6\n");
  Progress progress;
  const std::vector<std::size_t> axes{2, 0, 0};
  ColorReader colors(*dataset.table, axes);
  RowScan scan(*dataset.table, axes, colors, nullptr, "");
  const TablePositions taken = take_positions(scan, {}, ProgressRange(progress));
  EXPECT_EQ(point_at(taken.points.positions(), 2), Point(6, -4, -4));
  EXPECT_EQ(taken.bounds.min, Point(3, -4, -4));
  EXPECT_EQ(taken.bounds.max, Point(6, 1, 1));
  EXPECT_EQ(taken.bounds.points, 2);
  EXPECT_EQ(taken.first_without_position, 1);
}

}  // namespace
}  // namespace nearglow
