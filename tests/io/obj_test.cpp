#include "tests/io/loading.h"

namespace nearglow {
namespace {

TEST(Obj, TheVerticesAreTheRowsWhateverLiesBetweenThem) {
  const Dataset mesh = load(
      "\xEF\xBB\xBF# made, by hand\r\nmtllib my file.mtl\r\no \"cube\r\nv 0 0 0.5 # a corner\r\nvn 0 0 1\r\n"
      "  v\t1 0 0\r\nvt 0.5 0.5\r\n\r\ng side\r\nv 0 1e1 0\r\ns off\r\nf 1/1/1 2/1/1 -1/1/1\r\nv 7 8 9");
  EXPECT_EQ(mesh.format, "OBJ");
  EXPECT_EQ(rows_of(mesh), (Rows{{0, 0, 0.5}, {1, 0, 0}, {0, 10, 0}, {7, 8, 9}}));
  EXPECT_THAT(mesh.table->names(), ElementsAre("x", "y", "z"));
  EXPECT_THAT(mesh.notes, IsEmpty());
  EXPECT_EQ(rows_of(gzip("v 0,5 1,25 2\nv 1 2 3\n")), (Rows{{0.5, 1.25, 2}, {1, 2, 3}}));
}

TEST(Obj, FurtherValuesAreAWeightOrColours) {
  const Dataset weighted = load("v 1 2 3 0.5\nv 4 5 6\n");
  EXPECT_EQ(rows_of(weighted), (Rows{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(cell_named(weighted, 0, "w"), Cell("0.5"));
  EXPECT_EQ(colors_of("v 1 2 3 1 0 0.2\nv 4 5 6 0 1 0\n"),
            colors_of("x,y,red,green,blue\n1,2,255,0,51\n4,5,0,255,0\n"));
}

TEST(Obj, FacesAndColoursMayStartFarIntoTheFile) {
  const Dataset mesh = load(repeat("v 1 2 3\n", 130'000) + "v 4 5 6 1 0 0\n" + repeat("f 1 2 3\n", 9'000));
  EXPECT_EQ(mesh.table->rows(), 130'001);
  EXPECT_EQ(cell_named(mesh, 130'000, "red"), Cell("1"));
}

TEST(Obj, ATableWithTheLabelVIsStillATable) {
  EXPECT_EQ(rows_of("v 1 2 3\nf 4 5 6\n"), (Rows{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(rows_of("v 1 2 3\nv 1 2 4\ns 4 5 6\nf 0.5 1 1\n").size(), 4);
  EXPECT_EQ(rows_of("v x y\n7 1 2\n"), (Rows{{1, 2}}));
  EXPECT_EQ(rows_of("v 1 2\nv 3 5\n"), (Rows{{1, 2}, {3, 5}}));
  EXPECT_EQ(load_in_memory(repeat("v 1 2 3\n", 140'000) + "w 4 5 6\n").table->rows(), 140'001);
  EXPECT_EQ(rows_of("v 1 2 3\nv 4 5 6\n", {.axes = {"1", "2"}}), (Rows{{1, 2}, {4, 5}}));
  EXPECT_EQ(load("v 1 2 3\nv 4 5 6\n", {.separator = ' '}).format, "text");
}

TEST(Obj, ColoursOnLinesOfTheirOwnAreNoVertices) {
  EXPECT_EQ(rows_of("v 1 2 3\nvc 1 0 0\nv 4 5 6\nvc 0 1 0\nf 1 2 1\n"), (Rows{{1, 2, 3}, {4, 5, 6}}));
}

TEST(Obj, FaultsGiveTheirLines) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  EXPECT_THAT(refusal_of(triangle + "v 1 2"), HasSubstr("line 5 has a vertex with fewer than three"));
  EXPECT_THAT(notes_of(triangle + "v 1 2 z\n"), HasSubstr("on line 5"));
  EXPECT_THAT(notes_of(triangle + "hello\n"), HasSubstr("line 5 is the first that is no OBJ statement"));
}

}  // namespace
}  // namespace nearglow
