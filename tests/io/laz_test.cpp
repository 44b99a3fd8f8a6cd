#include "io/little_endian.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

#if NEARGLOW_HAS_LAZ

std::size_t points_offset(const std::string& file) {
  return little_endian_at<std::uint32_t>(file, 96);
}

/// Where a field of the LASzip record's payload is.
std::size_t scheme_offset(const std::string& file, std::size_t field) {
  return file.find("laszip encoded") + 52 + field;
}

void expect_same_records(const std::string& compressed, const LasFile& plain) {
  const Dataset got = load(compressed);
  const Dataset expected = load(las(plain));
  ASSERT_EQ(got.table->names(), expected.table->names());
  ASSERT_EQ(got.table->rows(), expected.table->rows());
  for (Row row = 0; row < got.table->rows(); ++row) {
    ASSERT_EQ(got.table->record(row), expected.table->record(row))
        << "format " << plain.format << ", row " << row;
  }
}

TEST(Laz, EveryPointFormatUnpacksToItsLasRecordsInOrder) {
  for (int format = 0; format <= 10; ++format) {
    for (const int points : {1, 40, 41, 130}) {
      expect_same_records(laz(las_strip(format, points), 40), las_strip(format, points));
    }
  }
  EXPECT_EQ(load(laz(las_strip(0, 1), 40)).format, "LAZ");
}

TEST(Laz, CopcChunksSayHowManyPointsTheyHave) {
  LasFile plain = las_strip(7, 100);
  plain.records = {{"copc", 1, std::string(160, '\0')}};
  std::string file = laz(plain, 30);
  file.replace(scheme_offset(file, 12), 4, u32(0xFFFFFFFF));
  expect_same_records(file, plain);
  EXPECT_EQ(load(file).format, "COPC");
}

TEST(Laz, AFileWrittenToAPipeHasItsTableOffsetAtTheEnd) {
  std::string file = laz(las_strip(1, 100), 30);
  file += file.substr(points_offset(file), 8);
  expect_same_records(file.replace(points_offset(file), 8, 8, '\xFF'), las_strip(1, 100));
}

TEST(Laz, TheFirstVersionIsOneStream) {
  std::string file = laz(las_strip(1, 100), 100);
  file[scheme_offset(file, 0)] = 1;
  expect_same_records(file.erase(points_offset(file), 8), las_strip(1, 100));
}

TEST(Laz, AWaveformMayClaimTheVersionOfTheOtherItems) {
  std::string file = laz(las_strip(4, 9), 9);
  file[scheme_offset(file, 34 + 2 * 6 + 4)] = 2;
  expect_same_records(file, las_strip(4, 9));
}

TEST(Laz, CountsBeyondTheChunksAreRefused) {
  EXPECT_THAT(refusal_of(laz(las_strip(1, 50), 30).replace(107, 4, u32(4'000'000'000))),
              HasSubstr("does not cover the 4,000,000,000 points"));
  std::string file = laz(las_strip(6, 50), 100).replace(247, 8, packed({4'000'000'000ULL}));
  EXPECT_THAT(refusal_of(file), HasSubstr("after 100 of 4,000,000,000 points"));
  EXPECT_THAT(refusal_of(file.replace(scheme_offset(file, 12), 4, u32(4'000'000'000))),
              HasSubstr("would unpack to 128 GB"));
}

TEST(Laz, AFileCutWithinItsChunksIsRefused) {
  for (const int format : {3, 6}) {
    const std::string file = laz(las_strip(format, 60), 30);
    expect_every_cut_refused(file.substr(0, little_endian_at<std::uint64_t>(file, points_offset(file))));
  }
}

TEST(Laz, AStreamThatWouldDerailTheDecoderIsRefused) {
  const LasFile plain = las_strip(1, 500);
  std::string file = laz(plain, 500);
  file.replace(points_offset(file) + 8 + plain.points[0].size(), 64, 64, '\xFF');
  EXPECT_THAT(refusal_of(file), HasSubstr("damaged in the chunk at byte"));
}

TEST(Laz, DamageAnywhereIsSurvived) {
  expect_damage_survived(laz(las_strip(3, 40), 20), 1);
  expect_damage_survived(laz(las_strip(8, 40), 20), 2);
}

#else

TEST(Laz, FilesAreUnpacked) {
  GTEST_SKIP() << "this build has no LASzip";
}

#endif

}  // namespace
}  // namespace nearglow
