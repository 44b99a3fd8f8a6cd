#include "tests/io/loading.h"

namespace nearglow {
namespace {

const std::string level_pose = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n";
/// A quarter turn about z, at 100, 200, 300.
const std::string turned_pose =
    "100 200 300\n0 1 0\n-1 0 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n100 200 300 1\n";

TEST(Ptx, EachScanHasItsPoseAndAnEmptyReturnHasNoPosition) {
  const Dataset scans = load("1\n2\n" + level_pose + "1 2 3 0.25 255 0 0\n0 0 0 0.5\n\n0\n0\n" + level_pose +
                             "2\n1\n" + turned_pose + "0 0 0 0.5 0 0 0\n1 2 3 0.75 0 9 255\n");
  EXPECT_EQ(scans.format, "PTX");
  EXPECT_EQ(rows_of(scans), (Rows{{1, 2, 3}, {}, {}, {98, 201, 303}}));
  EXPECT_THAT(scans.table->names(), ElementsAre("x", "y", "z", "intensity", "red", "green", "blue", "scan"));
  EXPECT_THAT(scans.table->record(3), ElementsAre(Cell(98.0), Cell(201.0), Cell(303.0), Cell(0.75), Cell(0.0),
                                                  Cell(9.0), Cell(255.0), Cell(std::int64_t{2})));
  EXPECT_THAT(scans.color_columns, ElementsAre(4, 5, 6));
  EXPECT_THAT(scans.notes, ElementsAre(HasSubstr("2 rows have no position")));
}

TEST(Ptx, ScansMayBeLongerThanABatchAndLackIntensity) {
  const Dataset scans =
      load("100\n100\n" + level_pose + repeat("1 2 3\n", 10'000) + "1\n1\n" + turned_pose + "1 0 0\n");
  EXPECT_THAT(scans.table->names(), ElementsAre("x", "y", "z", "scan"));
  EXPECT_THAT(rows_of(scans)[9'999], ElementsAre(1, 2, 3));
  EXPECT_THAT(rows_of(scans)[10'000], ElementsAre(100, 201, 300));
}

TEST(Ptx, ATransposedPoseIsRefused) {
  EXPECT_THAT(refusal_of("1\n1\n5 6 7\n1 0 0\n0 1 0\n0 0 1\n1 0 0 5\n0 1 0 6\n0 0 1 7\n0 0 0 1\n1 2 3 0.5\n"),
              HasSubstr("the pose of scan 0, from line 7 on, has its translation in the last column"));
}

TEST(Ptx, AWrongCountIsRefused) {
  const std::string scan = "1\n2\n" + level_pose + "1 2 3 0.5\n";
  EXPECT_THAT(refusal_of(scan), HasSubstr("cut short: the header of scan 0 promises 2 points, and 1 follow"));
  EXPECT_THAT(refusal_of(scan + scan + "4 5 6 0.5\n"), HasSubstr("line 14 should have 1 number"));
  EXPECT_THAT(refusal_of(scan + "4 5 6 0.5\n1\n2\n"), HasSubstr("cut short within the header of scan 1"));
  EXPECT_THAT(refusal_of("4294967296\n4294967296\n" + level_pose), HasSubstr("cut short"));
}

}  // namespace
}  // namespace nearglow
