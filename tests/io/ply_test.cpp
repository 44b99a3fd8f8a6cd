#include "tests/io/loading.h"

namespace nearglow {
namespace {

using namespace std::string_literals;

const std::string two_vertices = "element vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
const std::string two_faces = "element face 2\nproperty list uchar int vertex_indices\n";
const std::string little = "binary_little_endian";
const Rows two_points{{1, 2, 3}, {4, 5, 6}};

std::string with_line_ends(std::string text, const std::string& end) {
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += end.size()) {
    text.replace(at, 1, end);
  }
  return text;
}

TEST(Ply, TextAndBothByteOrdersGiveTheSamePoints) {
  EXPECT_EQ(rows_of(ply("ascii", two_vertices, "1 2 3 \n\n 4\t5 6")), two_points);
  EXPECT_EQ(rows_of(ply(little, two_vertices, packed<float>({1, 2, 3, 4, 5, 6}))), two_points);
  const Dataset big =
      load(ply("binary_big_endian", two_vertices, packed<float>({1, 2, 3, 4, 5, 6}, std::endian::big)));
  EXPECT_EQ(rows_of(big), two_points);
  EXPECT_EQ(big.format, "PLY");
}

TEST(Ply, PropertiesKeepTheirNamesAndTypes) {
  const Dataset dataset =
      load(ply(little,
               "element vertex 1\nproperty int8 scalar_Scan angle\nproperty float64 y\n"
               "property ushort x\nproperty uint64 id\n",
               "\xFE" + packed({0.1}) + packed<std::uint16_t>({60'000}) + packed({~0ULL})));
  EXPECT_THAT(dataset.table->names(), ElementsAre("scalar_Scan angle", "y", "x", "id"));
  EXPECT_EQ(dataset.table->record(0),
            (std::vector<Cell>{std::int64_t{-2}, 0.1, std::uint64_t{60'000}, ~std::uint64_t{0}}));
  EXPECT_EQ(rows_of(dataset), (Rows{{60'000, 0.1}}));
}

TEST(Ply, NoLineEndSwallowsTheFirstByteOfData) {
  const std::string header = ply(little, "element vertex 1\nproperty uchar x\nproperty uchar y\n", "");
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(rows_of(with_line_ends(header, end) + "\n\r"), (Rows{{10, 13}}));
    EXPECT_EQ(rows_of(with_line_ends(ply("ascii", two_vertices, "1 2 3\n4 5 6\n"), end)), two_points);
  }
}

TEST(Ply, FreeTextInTheHeaderIsAComment) {
  EXPECT_EQ(rows_of(ply("ascii", "Made by hand\n\ncomment end_header\nobj_info a\n" + two_vertices,
                        "1 2 3\n4 5 6\n")),
            two_points);
}

TEST(Ply, OtherElementsMayStandBeforeAndAfterThePoints) {
  const std::string declarations =
      "element camera 1\nproperty short x\n" + two_faces + two_vertices + two_faces;
  EXPECT_EQ(rows_of(ply("ascii", declarations, "9\n1 7\n2 7 7\n1 2 3\n4 5 6\n3 0 1 0\n3 0 1 0\n")),
            two_points);
  const std::string faces = '\1' + u32(7) + '\2' + u32(7) + u32(7);
  EXPECT_EQ(rows_of(ply(little, declarations, "ab" + faces + packed<float>({1, 2, 3, 4, 5, 6}) + faces)),
            two_points);
}

TEST(Ply, AnEvenListBecomesColumnsAndARaggedOneItsLength) {
  const std::string declarations =
      "element vertex 2\nproperty list uchar uchar seen\nproperty uchar x\nproperty list uchar uchar "
      "uv\nproperty uchar y\n";
  const Dataset text = load(ply("ascii", declarations, "3 9 9 9 1 2 7 8 2\n0 3 2 5 6 4\n"));
  const Dataset binary =
      load(ply(little, declarations, packed<char>({3, 9, 9, 9, 1, 2, 7, 8, 2, 0, 3, 2, 5, 6, 4})));
  for (const Dataset* dataset : {&text, &binary}) {
    EXPECT_THAT(dataset->table->names(), ElementsAre("seen.length", "x", "uv[0]", "uv[1]", "y"));
    EXPECT_EQ(rows_of(*dataset), (Rows{{1, 2}, {3, 4}}));
    EXPECT_THAT(dataset->notes, ElementsAre(HasSubstr("\"seen\" varies in length")));
  }
  EXPECT_EQ(text.table->record(0), (std::vector<Cell>{"3", "1", "7", "8", "2"}));
  EXPECT_EQ(cell_named(binary, 1, "uv[1]"), Cell(std::uint64_t{6}));
}

TEST(Ply, DecimalCommasAreRead) {
  EXPECT_EQ(rows_of(ply("ascii", two_vertices, "1,125 2 3\n4 5 6,5\n")), (Rows{{1.125, 2, 3}, {4, 5, 6.5}}));
}

TEST(Ply, OddLinesAreNotedByTheirNumberInTheFile) {
  EXPECT_THAT(notes_of(ply("ascii", two_vertices, "1 2 3\n4 nan 6\n")), HasSubstr("on line 9"));
  EXPECT_THAT(notes_of(ply("ascii", two_vertices, "1 2 3\n3 0 1 2\n")),
              HasSubstr("line 9 is the first of 1 with more"));
}

TEST(Ply, FaultyHeadersAreRefusedWithTheLine) {
  EXPECT_EQ(refusal_of(ply("ascii", "element vertex -1\n", "")),
            "sample: line 3 has \"-1\" where a count belongs");
  EXPECT_THAT(refusal_of(ply("morse", "", "")), HasSubstr("line 2 has the unknown format"));
  EXPECT_THAT(refusal_of(ply("ascii", "element vertex 1\nproperty real x\n", "")),
              HasSubstr("line 4 has the unknown type"));
  EXPECT_THAT(refusal_of(ply("ascii", "property float x\n", "")), HasSubstr("before any element"));
  EXPECT_THAT(refusal_of(ply("ascii", two_faces, "")), HasSubstr("no element \"vertex\""));
  EXPECT_THAT(refusal_of("ply\nformat ascii 1.0\n"), HasSubstr("no end_header"));
  EXPECT_THAT(refusal_of("ply\n" + repeat("comment " + std::string(1000, 'a') + '\n', 17'000)),
              HasSubstr("past 16 MB"));
}

TEST(Ply, CountsBeyondTheFileAreRefused) {
  const std::string many = "element vertex 18446744073709551615\nproperty float x\nproperty float y\n";
  EXPECT_THAT(refusal_of(ply(little, many, "12345678")), HasSubstr("there is room for 1"));
  EXPECT_THAT(refusal_of(ply("ascii", two_vertices, "1 2 3\n")),
              HasSubstr("promises 2 \"vertex\" records, and it ends after 1"));
  EXPECT_THAT(refusal_of(ply("ascii", two_vertices + "property list int int a\n", "1 2 3 0\n4 5 6 2 1\n")),
              HasSubstr("line 10 lacks"));
  expect_every_cut_refused(
      ply(little, two_faces + two_vertices, '\1' + u32(7) + '\0' + packed<float>({1, 2, 3, 4, 5, 6})));
}

}  // namespace
}  // namespace nearglow
