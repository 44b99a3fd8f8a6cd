#include "io/frames/trajectory.h"
#include "tests/io/frame_builders.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

/// Its edges are (10, 0, 0), (2, 20, 0) and (-4, 8, 40), from (1, 2, 3).
constexpr const char* tilted_lammps_box = "xy xz yz pp pp pp\n-3 13 2\n2 30 -4\n3 43 8\n";

TEST(Lammps, GivesEveryColumnByNameAndKeepsTheOrderOfTheAtoms) {
  const Dataset dump =
      load(lammps_frame(0, "id element x y z c_s[1] ", "9 Na 1 2 3 -0.5 \n4 Cl 4 5 6 1e3 \n"));
  EXPECT_EQ(dump.format, "LAMMPS dump");
  EXPECT_THAT(dump.table->names(), ElementsAre("id", "element", "x", "y", "z", "c_s[1]"));
  EXPECT_EQ(rows_of(dump), (Rows{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(text_at(dump, 1, 5), "1e3");
  EXPECT_THAT(dump.notes, IsEmpty());
  EXPECT_FALSE(dump.frame);
}

TEST(Lammps, ScaledPositionsAreFractionsOfEachFramesOwnBox) {
  const std::string dump = lammps_frame(0, "xs ys zs", "0.5 0.25 1\n") +
                           lammps_frame(1, "xs ys zs", "0.5 0.25 1\n", "pp pp pp\n-2 2\n4 8\n0 1\n");
  EXPECT_EQ(rows_of(dump), (Rows{{5, 5, 40}}));
  EXPECT_EQ(rows_of(dump, {.frame = 1}), (Rows{{0, 5, 1}}));
  EXPECT_EQ(rows_of(dump, {.axes = {"xs", "ys"}}), (Rows{{0.5, 0.25}}));
}

TEST(Lammps, ATiltedBoxIsFoundFromItsBoundingBoxOrItsEdges) {
  const std::string atoms = "0 0 0\n1 0 0\n0 1 0\n0.5 0.5 0.5\n";
  const Rows places{{1, 2, 3}, {11, 2, 3}, {3, 22, 3}, {5, 16, 23}};
  EXPECT_EQ(rows_of(lammps_frame(0, "xs ys zs", atoms, tilted_lammps_box)), places);
  EXPECT_EQ(rows_of(lammps_frame(0, "xsu ysu zsu", atoms, tilted_lammps_box)), places);
  EXPECT_EQ(
      rows_of(lammps_frame(0, "xs ys zs", atoms, "abc origin pp pp pp\n10 0 0 1\n2 20 0 2\n-4 8 40 3\n")),
      places);
}

TEST(Lammps, ImageFlagsGiveUnwrappedColumnsBesideTheWrappedAxes) {
  for (const std::string& dump :
       {lammps_frame(0, "x y z ix iy iz", "5 16 23 1 0 -1\n", tilted_lammps_box),
        lammps_frame(0, "xs ys zs ix iy iz", ".5 .5 .5 1 0 -1\n", tilted_lammps_box)}) {
    EXPECT_EQ(rows_of(dump), (Rows{{5, 16, 23}}));
    EXPECT_EQ(rows_of(dump, {.axes = {"xu", "yu", "zu"}}), (Rows{{19, 8, -17}}));
    EXPECT_EQ(cell_named(load(dump), 0, "zu"), Cell("-17"));
  }
}

TEST(Lammps, EachAxisMayHaveItsOwnKindOfPosition) {
  EXPECT_EQ(rows_of(lammps_frame(0, "xu yu z", "-11 22 3\n")), (Rows{{-11, 22, 3}}));
  EXPECT_EQ(rows_of(lammps_frame(0, "xs y zsu", "0.5 2 2\n")), (Rows{{5, 2, 80}}));
  EXPECT_EQ(rows_of(lammps_frame(0, "xu x y yu", "11 1 2 22\n")), (Rows{{1, 2}}));
}

TEST(Lammps, FractionsThatCannotBePlacedAreRefused) {
  EXPECT_THAT(refusal_of(lammps_frame(0, "xs ys z", "0.5 0.5 23\n", tilted_lammps_box)),
              HasSubstr("fractions of a box"));
  EXPECT_THAT(refusal_of("ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS xs ys zs\n0 0 0\n"), HasSubstr("BOX BOUNDS"));
}

TEST(Lammps, WithoutPositionsItOpensOnlyOnNamedAxes) {
  const std::string dump = lammps_frame(0, "id vx vy", "1 2 3\n");
  EXPECT_THAT(refusal_of(dump),
              AllOf(StartsWith("sample: "), HasSubstr("no positions"), HasSubstr("id, vx, vy")));
  EXPECT_EQ(rows_of(dump, {.axes = {"vx", "vy"}}), (Rows{{2, 3}}));
}

TEST(Lammps, AFrameIsLabelledByItsStepAndTimeAndKnowsItsPeriod) {
  const Dataset second = load("ITEM: UNITS\nmetal\nITEM: TIME\n0\n" + lammps_frame(0, "x y z", "1 2 3\n") +
                                  "ITEM: TIME\n0.25\n" +
                                  lammps_frame(50, "x y z", "4 5 6\n7 8 9\n", "ff pp pp\n0 10\n0 20\n0 40\n"),
                              {.frame = 1});
  EXPECT_EQ(rows_of(second), (Rows{{4, 5, 6}, {7, 8, 9}}));
  EXPECT_EQ(second.frame.value().label, "step 50, time 0.25");
  EXPECT_EQ(second.frame.value().period, 20);
}

TEST(Lammps, ReadsAlikeWithOtherLineEndsAMarkOrGzip) {
  const std::string dump = lammps_frame(0, "x y", "1 2\n") + '\n' + lammps_frame(1, "x y", " 3\t4\n5  6\n");
  std::string windows;
  for (const char sign : dump) {
    windows += sign == '\n' ? "\r\n" : std::string(1, sign);
  }
  for (const std::string& file : {windows, "\xEF\xBB\xBF" + dump, gzip(dump)}) {
    EXPECT_EQ(rows_of(file, {.frame = 1}), (Rows{{3, 4}, {5, 6}}));
  }
}

TEST(Lammps, OpensOnTheFirstFrameWithAtoms) {
  const Dataset filling = load(lammps_frame(0, "x y", "") + lammps_frame(1, "x y", "1 2\n"));
  EXPECT_EQ(filling.frame.value().number, 1);
  EXPECT_THAT(filling.notes, ElementsAre(HasSubstr("took frame 1")));
}

TEST(Lammps, ALastFrameThatIsCutAnywhereIsNeverTakenInSilence) {
  const std::string whole = repeat(lammps_frame(0, "id x y", "1 1 2\n2 3 4\n"), 2);
  const std::string last = lammps_frame(1, "id x y", "1 5.25 6.25\n2 7.25 8.25\n");
  for (std::size_t size = 1; size < last.size(); ++size) {
    const Dataset dump = load_variant(whole + last.substr(0, size), size);
    const bool has_every_value = size > last.rfind(' ') + 1;
    EXPECT_EQ(dump.frame.value().trajectory->count().frames, has_every_value ? 3 : 2) << size;
    EXPECT_THAT(
        has_every_value ? load_in_memory(whole + last.substr(0, size), {.frame = 2}).notes : dump.notes,
        ElementsAre(HasSubstr(has_every_value ? "may be cut short" : "ends before that frame")))
        << size;
  }
}

TEST(Lammps, ABrokenFrameSpoilsNoOther) {
  const std::string sound = lammps_frame(0, "x y", "1 2\n3 4\n");
  const std::string restarted = sound + sound.substr(0, sound.size() - 6) + sound;
  EXPECT_THAT(refusal_of(restarted, {.frame = 1}),
              HasSubstr("frame 1: it is cut short: its header promises 2"));
  EXPECT_EQ(rows_of(restarted, {.frame = 2}), (Rows{{1, 2}, {3, 4}}));
  EXPECT_THAT(notes_of(sound.substr(0, sound.size() - 1) + sound), HasSubstr("may be cut short"));
}

TEST(Lammps, FaultsAreNamedWithTheirLine) {
  const std::string many = repeat("1 2 3\n", 20);
  EXPECT_THAT(refusal_of(lammps_frame(0, "x y z", many + "1 2 3 4\n" + many)),
              HasSubstr("line 30 should be 3 values"));
  EXPECT_THAT(refusal_of(lammps_frame(0, "x y z", many + "1 2-3\n" + many)),
              HasSubstr("line 30 should be 3 values"));
  EXPECT_THAT(refusal_of(lammps_frame(0, "x y", "1 2\n", "pp pp pp\n0 1\n0 wide\n0 1\n")),
              HasSubstr("line 7 should be 2 numbers"));
  EXPECT_THAT(refusal_of(lammps_frame(0, "x y", "1 2\n") + "3 4\n"),
              HasSubstr("promises 1 atom, and it has 2"));
  EXPECT_THAT(refusal_of("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n1\n"), HasSubstr("atom or custom"));
}

TEST(Lammps, SurvivesDamage) {
  expect_damage_survived(repeat(lammps_frame(0, "id xs ys zs", "2 0 1 0\n1 1 0 0\n", tilted_lammps_box), 2),
                         3);
}

}  // namespace
}  // namespace nearglow
