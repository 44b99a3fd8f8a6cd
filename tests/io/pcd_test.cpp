#include "tests/io/loading.h"

namespace nearglow {
namespace {

const std::string xy = "FIELDS x y\nSIZE 4 4\nTYPE F F\nCOUNT 1 1\n";
const std::string mixed = "FIELDS x _ y bins\nSIZE 4 1 8 2\nTYPE F U F I\nCOUNT 1 3 1 2\n";

void expect_mixed(const std::string& file, const Cell& last_cell) {
  const Dataset dataset = load(file);
  EXPECT_EQ(dataset.format, "PCD");
  EXPECT_THAT(dataset.table->names(), ElementsAre("x", "y", "bins[0]", "bins[1]"));
  EXPECT_EQ(rows_of(dataset), (Rows{{1, 2}, {3, 4}}));
  EXPECT_EQ(dataset.table->record(1).back(), last_cell);
}

TEST(Pcd, TextHidesPaddingAndSpreadsCounts) {
  expect_mixed(pcd(mixed, 2, "ascii", "1 0 0 0 2 5 6\n3 0 0 0 4 7 -8\n"), "-8");
}

TEST(Pcd, BinaryRecordsMayHaveBytesAfterThem) {
  const auto record = [](float x, double y) {
    return packed({x}) + "pad" + packed({y}) + packed<std::int16_t>({7, -8});
  };
  expect_mixed(pcd(mixed, 2, "binary", record(1, 2) + record(3, 4) + std::string(99, '\0')),
               std::int64_t{-8});
}

TEST(Pcd, CompressedArraysAreReadWithOrWithoutTheirPadding) {
  for (const char* padding : {"", "padpad"}) {
    const std::string arrays =
        packed<float>({1, 3}) + padding + packed<double>({2, 4}) + packed<std::int16_t>({5, 6, 7, -8});
    expect_mixed(pcd(mixed, 2, "binary_compressed", pcd_lzf(arrays) + "rest"), std::int64_t{-8});
  }
}

TEST(Pcd, OldHeadersLeaveMuchOut) {
  EXPECT_EQ(rows_of("# old\r\nCOLUMNS x y\r\nPOINTS 1\r\nDATA ascii\r\n1 2\r\n"), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of("FIELDS x y\nWIDTH 1\nHEIGHT 2\nDATA binary\n" + packed<float>({1, 2, 3, 4})),
            (Rows{{1, 2}, {3, 4}}));
}

TEST(Pcd, OnlyANanCoordinateDropsAPoint) {
  EXPECT_EQ(rows_of(pcd("FIELDS x y normal_x\n", 2, "ascii", "nan 1 0\n1 2 nan\n")), (Rows{{}, {1, 2}}));
}

TEST(Pcd, APackedColourIsReadFromAFloatOrAnInteger) {
  const std::string as_float = "FIELDS x y rgb\nSIZE 4 4 4\nTYPE F F F\n";
  const auto expected = ElementsAre(color_from_rgb(0x90, 0x20, 0x30));
  EXPECT_THAT(colors_of(pcd(as_float, 1, "binary", packed<float>({1, 2}) + u32(0xFF902030))), expected);
  EXPECT_THAT(colors_of(pcd(as_float, 1, "ascii", "1 2 1.32358581e-38\n")), expected);
  EXPECT_THAT(colors_of(pcd("FIELDS x y rgba\nTYPE F F U\n", 1, "ascii", "1 2 4287635504\n")), expected);
}

TEST(Pcd, FaultyHeadersAreRefusedWithTheCause) {
  EXPECT_THAT(refusal_of(pcd("FIELDS x y\nSIZE 4\n", 1, "ascii", "")),
              HasSubstr("line 4 has 1 value for 2 fields"));
  EXPECT_THAT(refusal_of(pcd("FIELDS x y\nSIZE 4 3\n", 1, "ascii", "")),
              HasSubstr("\"y\" has a size of 3 bytes"));
  EXPECT_THAT(refusal_of(pcd("FIELDS x y\nTYPE F Q\n", 1, "ascii", "")), HasSubstr("unknown type \"Q\""));
  EXPECT_THAT(refusal_of(pcd(xy + "COUNT 1 4000000000\n", 1, "ascii", "")), HasSubstr("100,000 columns"));
  EXPECT_THAT(refusal_of(pcd(xy, 1, "zip", "")), HasSubstr("unknown encoding"));
}

TEST(Pcd, SizesBeyondTheFileAreRefused) {
  const std::string data = pcd_lzf(packed<float>({1, 2}));
  EXPECT_THAT(refusal_of(pcd(xy, 1ULL << 61, "binary", "12345678")), HasSubstr("there is room for 1"));
  EXPECT_THAT(refusal_of(pcd(xy, 2, "binary_compressed", data)), HasSubstr("promises 2 points"));
  EXPECT_THAT(refusal_of(pcd(xy, 1, "binary_compressed", u32(2) + u32(4'000'000'000) + "ab")),
              HasSubstr("cannot unpack"));
  EXPECT_THAT(refusal_of(pcd(xy, 1, "binary_compressed", u32(2) + u32(8) + "\xFF\xFF")),
              HasSubstr("damaged"));
  expect_every_cut_refused(pcd(xy, 1, "binary_compressed", data));
}

}  // namespace
}  // namespace nearglow
