#include "io/frames/trajectory.h"
#include "tests/io/frame_builders.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

TEST(Xyz, EachFrameIsReadAloneWhateverItsComment) {
  for (const std::string comment :
       {"", "water", "# 1", "7", "-76.4 0.1 0.2", "say \"x y", "type x y z", "Cell 9 9 9"}) {
    const std::string file = xyz_frame(comment, "O 1 2 3\n") + xyz_frame(comment, " H\t4 5 6\n H 7 8 9\n");
    const Dataset second = load(file, {.frame = 1});
    EXPECT_THAT(second.table->names(), ElementsAre("species", "x", "y", "z")) << comment;
    EXPECT_EQ(rows_of(second), (Rows{{4, 5, 6}, {7, 8, 9}})) << comment;
    EXPECT_EQ(second.frame.value().label, comment);
    EXPECT_EQ(rows_of(file), (Rows{{1, 2, 3}})) << comment;
  }
}

TEST(Xyz, TypesMayBeNumbersAndFurtherValuesAreKept) {
  const Dataset first = load(repeat(xyz_frame("Atoms. Timestep: 0", "1 4 5 6 0.5\n2 7 8 9 0.25\n"), 2));
  EXPECT_EQ(rows_of(first), (Rows{{4, 5, 6}, {7, 8, 9}}));
  EXPECT_EQ(text_at(first, 1, 4), "0.25");
}

TEST(Xyz, BlankLinesMayPartFramesAndTheLastLineNeedsNoEnd) {
  EXPECT_EQ(rows_of("\n 1 \r\na\r\nO 1 2 3\r\n\r\n\r\n 1\r\nb\r\nO 4 5 6", {.frame = 1}), (Rows{{4, 5, 6}}));
}

TEST(Xyz, ExtendedPropertiesNameTheColumns) {
  const std::string comment = R"(note="a \"Properties=x\"" Lattice="4 0 0 0 6 0 0 0 8" pbc="F T T" Time=2.5 )"
                              "Properties=id:I:1:pos:R:3:species:S:1:force:R:2:fixed:L:1";
  const Dataset first = load(repeat(xyz_frame(comment, "7 1 2 3 Cu 0.5 -0.5 T\n"), 2));
  EXPECT_EQ(first.format, "extended XYZ");
  EXPECT_THAT(first.table->names(),
              ElementsAre("id", "x", "y", "z", "species", "force[0]", "force[1]", "fixed"));
  EXPECT_EQ(rows_of(first), (Rows{{1, 2, 3}}));
  EXPECT_EQ(first.frame.value().label, "time 2.5");
  EXPECT_EQ(first.frame.value().period, 6);
  EXPECT_EQ(first.frame.value().id_column, "id");
}

TEST(Xyz, ExtendedLinesMustFitTheirProperties) {
  EXPECT_THAT(refusal_of(xyz_frame("Properties=species:S:1:pos:R:3", "H 1 2 3\nH 1 2 3 4\n")),
              HasSubstr("line 4 should be 4 values"));
  EXPECT_THAT(refusal_of(xyz_frame("Properties=species:S:1:pos:R", "H 1 2 3\n")),
              HasSubstr("line 2 should be"));
  EXPECT_THAT(refusal_of(xyz_frame("Properties=pos:R:999999999", "1 2 3\n")), HasSubstr("limit"));
  EXPECT_THAT(refusal_of(xyz_frame("Properties=species:S:1:force:R:3", "H 1 2 3\n")),
              HasSubstr("no positions"));
}

TEST(Xyz, OnePlainFrameIsATableEvenIfItsCommentLooksLikeAHeader) {
  EXPECT_EQ(rows_of(xyz_frame("water", "O 1 2 3\nH 4 5 6\n"), {.axes = {"1", "3"}}), (Rows{{1, 3}, {4, 6}}));
  EXPECT_EQ(rows_of(xyz_frame("made by some program", "O 1 2 3\nH 4 5 6\n")), (Rows{{1, 2, 3}, {4, 5, 6}}));
}

TEST(Xyz, PointCountsOfScansAreNoFrames) {
  for (const std::string scan : {"2\n1 2 3 9\n4 5 6 9\n", "2\nx y z i\n1 2 3 9\n4 5 6 9\n"}) {
    EXPECT_EQ(rows_of(scan + "1\n7 8 9 9\n"), (Rows{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  }
}

TEST(Xyz, TheCountTellsACommentFromARow) {
  EXPECT_EQ(rows_of(xyz_frame("Cell 9 9 9", "O 1 2 3\n")), (Rows{{1, 2, 3}}));
  EXPECT_EQ(rows_of("2\nA 9 9 9\nB 1 2 3\n"), (Rows{{9, 9, 9}, {1, 2, 3}}));
  EXPECT_EQ(rows_of(repeat(xyz_frame("0 9 9 9", "1 4 5 6\n2 7 8 9\n"), 2)), (Rows{{4, 5, 6}, {7, 8, 9}}));
}

TEST(Xyz, OneFrameWithNumberedTypesHasItsPositionsAfterThem) {
  EXPECT_EQ(rows_of(xyz_frame("Atoms. Timestep: 0", "1 4 5 6\n1 7 8 9\n")), (Rows{{4, 5, 6}, {7, 8, 9}}));
}

TEST(Xyz, ATableWithAHeaderUnderANumberIsNone) {
  EXPECT_EQ(rows_of("1\nwell depth lon lat\nA 900 10 50\n"), (Rows{{10, 50}}));
  EXPECT_EQ(rows_of("2024\nstation lon lat rain\nA 10 50 7\n"), (Rows{{10, 50}}));
  for (const std::string header : {"//X Y Z I", "E N H I"}) {
    EXPECT_FALSE(load(repeat("2\n" + header + "\n1 2 3 9\n4 5 6 9\n", 2)).frame) << header;
  }
}

TEST(Xyz, CellVectorsAfterTheAtomsAreNoAtoms) {
  const std::string frame = xyz_frame("", "Cu 1 2 3\n") + "VEC1 4 0 0\nVEC2 0 4 0\nVEC3 0 0 4\n";
  EXPECT_EQ(rows_of(frame), (Rows{{1, 2, 3}}));
  EXPECT_EQ(rows_of(frame + frame, {.frame = 1}), (Rows{{1, 2, 3}}));
}

TEST(Xyz, AWrongCountEndsTheTrajectoryWithANote) {
  const std::string frame = xyz_frame("a", "O 1 2 3\nH 4 5 6\n");
  EXPECT_THAT(notes_of(frame + frame + "2\na\nO 1 2 3\nH 4"), HasSubstr("frame 2: it is cut short"));
  EXPECT_THAT(notes_of(frame + frame + "H 7 8 9\n" + frame),
              HasSubstr("frame 2: line 9 should be the number of atoms"));
  EXPECT_THAT(notes_of(frame + "H 7 8 9\n" + frame), HasSubstr("more lines follow"));
  EXPECT_THAT(refusal_of(frame + "3\na\nO 1 2 3\nH 4 5 6\n" + frame, {.frame = 1}),
              HasSubstr("line 9 should be 4 values"));
}

TEST(Xyz, SurvivesDamage) {
  expect_damage_survived(
      repeat(xyz_frame(R"(Lattice="1 0 0 0 1 0 0 0 1" Properties=species:S:1:pos:R:3)", "H 1 2 3\nH 4 5 6\n"),
             2),
      3);
}

}  // namespace
}  // namespace nearglow
