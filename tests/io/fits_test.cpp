#include "tests/io/container_builders.h"
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

class Fits : public testing::Test {
 protected:
  void SetUp() override {
    if (!NEARGLOW_HAS_FITS) GTEST_SKIP() << "this build has no CFITSIO";
  }

  template <class... Number>
  static std::string big(Number... numbers) {
    return (packed({numbers}, std::endian::big) + ...);
  }

  static std::string stars(double ra, const std::vector<std::string>& cards = {}) {
    return fits_bintable({"RA D", "DEC E"}, {big(ra, 2.0F), big(ra + 1, 3.0F)}, cards);
  }

  const std::string image = fits_unit({"SIMPLE=T", "BITPIX=8", "NAXIS=2", "NAXIS1=2", "NAXIS2=2"}, "abcd");
};

TEST_F(Fits, ScalesOffsetsAndNullsApply) {
  const Dataset table =
      load(fits_start() +
           fits_bintable({"x J", "y E", "id K", "count I", "small B"},
                         {big(150, 1.0F, INT64_MIN + 5, std::int16_t{32767}, '\0'),
                          big(-1, 2.0F, INT64_MAX, std::int16_t{0}, '\7')},
                         {"TSCAL1=0.01", "TZERO1=10", "TNULL1=-1", "TSCAL2=2", "TZERO3=9223372036854775808",
                          "TZERO4=32768", "TZERO5=-128", "TNULL5=7"}));
  EXPECT_EQ(table.format, "FITS");
  EXPECT_EQ(rows_of(table), (Rows{{11.5, 2}, {}}));
  EXPECT_THAT(table.table->record(0), ElementsAre(Cell(11.5), Cell(2.0), Cell(std::uint64_t{5}),
                                                  Cell(std::int64_t{65535}), Cell(std::int64_t{-128})));
  EXPECT_THAT(table.table->record(1),
              ElementsAre(Cell(), Cell(4.0), Cell(UINT64_MAX), Cell(std::int64_t{32768}), Cell()));
  Progress progress;
  EXPECT_THAT(rows_of(with_axes(table, {2, 3}, progress))[0], ElementsAre(5, 65535));
}

TEST_F(Fits, TheNullOfAnUnsignedFieldMayBeGivenBeforeItsOffsetOrAfter) {
  const Dataset table =
      load(fits_start() + fits_bintable({"x E", "y E", "a I", "b I"},
                                        {big(1.0F, 2.0F, std::int16_t{999 - 32768}, std::int16_t{32767}),
                                         big(1.0F, 2.0F, std::int16_t{999}, std::int16_t{-1})},
                                        {"TZERO3=32768", "TNULL3=999", "TZERO4=32768", "TNULL4=32767"}));
  EXPECT_THAT(table.table->record(0), ElementsAre(testing::_, testing::_, Cell(), Cell()));
  EXPECT_THAT(table.table->record(1),
              ElementsAre(testing::_, testing::_, Cell(std::int64_t{33767}), Cell(std::int64_t{32767})));
}

TEST_F(Fits, EveryTypeOfFieldGivesColumns) {
  const std::string row =
      big('T', '\0', '\x80', '\x40') + std::string("ab \0zzc d ", 10) + big(3, 0, 4.0F, 5.0F, 1.0, 2.0);
  const Dataset table = load(fits_start() + fits_bintable({"ok 2L", "bits 10X", "none 0J", "name 6A",
                                                           "pair 4A", "list PB(3)", "wave C", "pos 2D"},
                                                          {row}, {"TDIM5='(2,2)'"}, "abc"),
                             {.axes = {"pos[0]", "pos[1]"}});
  EXPECT_EQ(rows_of(table), (Rows{{1, 2}}));
  const std::vector<std::pair<std::string, Cell>> cells{{"ok[0]", std::uint64_t{1}},
                                                        {"ok[1]", {}},
                                                        {"bits[0]", std::uint64_t{1}},
                                                        {"bits[1]", std::uint64_t{0}},
                                                        {"bits[9]", std::uint64_t{1}},
                                                        {"name", "ab"},
                                                        {"pair[1]", "d"},
                                                        {"list.length", std::uint64_t{3}},
                                                        {"wave.imag", 5.0F}};
  for (const auto& [name, cell] : cells) {
    EXPECT_EQ(cell_named(table, 0, name), cell) << name;
  }
}

TEST_F(Fits, TheFirstTableIsTakenUnlessDatasetNamesAnother) {
  const std::string file = image + fits_bintable({"header 2A"}, {"ab"}) + stars(10, {"EXTNAME='STARS'"}) +
                           stars(20, {"EXTNAME='GALAXIES'"});
  EXPECT_EQ(rows_of(gzip(file)), (Rows{{10, 2}, {11, 3}}));
  EXPECT_THAT(notes_of(file), AllOf(HasSubstr("took the dataset \"STARS\""), HasSubstr("GALAXIES")));
  EXPECT_EQ(rows_of(file, {.dataset = "galaxies"}), (Rows{{20, 2}, {21, 3}}));
  EXPECT_EQ(load(file, {.dataset = "3"}).chosen, "GALAXIES");
  EXPECT_THAT(refusal_of(file, {.dataset = "0"}), HasSubstr("a FITS image"));
  EXPECT_THAT(refusal_of(file, {.dataset = "9"}), HasSubstr("STARS, GALAXIES"));
}

TEST_F(Fits, APathIsNeverAFilter) {
  const ScratchFolder folder;
  EXPECT_EQ(rows_of(load_from_disk(folder.write("!a.fits[1][RA>10]+2", fits_start() + stars(10)))).size(), 2);
}

TEST_F(Fits, OtherUnitsAreRefusedByName) {
  EXPECT_THAT(refusal_of(image), HasSubstr("a FITS image"));
  EXPECT_THAT(refusal_of(fits_start()), HasSubstr("only headers"));
  EXPECT_THAT(refusal_of(fits_start() + stars(1, {"ZTABLE=T"})), HasSubstr("tile-compressed FITS table"));
  EXPECT_THAT(refusal_of(fits_start() + fits_bintable({"COMPRESSED_DATA 1PB(1)"}, {big(1, 0)},
                                                      {"ZIMAGE=T", "ZCMPTYPE='RICE_1'", "ZBITPIX=8",
                                                       "ZNAXIS=1", "ZNAXIS1=1", "ZTILE1=0"},
                                                      "a")),
              HasSubstr("tile-compressed FITS image"));
  EXPECT_THAT(
      refusal_of(fits_start() + fits_unit({"XTENSION='TABLE'", "BITPIX=8", "NAXIS=2", "NAXIS1=1", "NAXIS2=1",
                                           "PCOUNT=0", "GCOUNT=1", "TFIELDS=1", "TBCOL1=1", "TFORM1='I1'"},
                                          "1")),
      HasSubstr("ASCII table"));
}

TEST_F(Fits, OneRowOfLongVectorsIsATableStoredByColumns) {
  const std::string row = big(1.0F, 2.0F, 3.0F, 4.0F, 9, 5.0, 6.0, 7.0, 8.0) + "a bbc d ";
  const std::vector<std::string> fields{"RA 4E", "EPOCH J", "DEC 4D", "NAME 8A"};
  const Dataset table = load(fits_start() + fits_bintable(fields, {row}, {"TDIM4='(2,4)'"}));
  EXPECT_EQ(rows_of(table), (Rows{{1, 5}, {2, 6}, {3, 7}, {4, 8}}));
  EXPECT_EQ(cell_named(table, 1, "NAME"), Cell("bb"));
  EXPECT_THAT(table.notes, ElementsAre(HasSubstr("columns of 4 rows"), HasSubstr("another length: EPOCH")));
  EXPECT_EQ(rows_of(fits_start() + fits_bintable(fields, {row, row})).size(), 2);
}

TEST_F(Fits, GalacticCoordinatesAreAxesUnlessThereAreCommonerOnes) {
  const std::string row = big(1.0F, 2.0F, 3.0F, 4.0F);
  EXPECT_EQ(rows_of(fits_start() + fits_bintable({"flux E", "mass E", "GLAT E", "GLON E"}, {row})),
            (Rows{{4, 3}}));
  EXPECT_EQ(rows_of(fits_start() + fits_bintable({"GLON E", "GLAT E", "RA E", "DEC E"}, {row})),
            (Rows{{3, 4}}));
}

TEST_F(Fits, DamageIsRefused) {
  const std::string file = fits_start() + stars(10);
  const std::size_t end = 2 * 2880 + 24;
  EXPECT_EQ(rows_of(file.substr(0, end)).size(), 2);
  for (const std::size_t size : {std::size_t{100}, std::size_t{2884}, std::size_t{4000}, end - 24, end - 1}) {
    EXPECT_THAT(refusal_of(file.substr(0, size)), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(refusal_of(fits_start() + fits_bintable({"x D", "y D"}, {"short"})),
              testing::AnyOf(HasSubstr("is faulty"), HasSubstr("does not fit")));
  EXPECT_THAT(refusal_of(fits_start() + fits_bintable({"x B", "y B"}, {"long"})), HasSubstr("is faulty"));
  EXPECT_THAT(refusal_of(fits_start() + fits_unit({"XTENSION='BINTABLE'", "BITPIX=8", "NAXIS=2", "NAXIS1=0",
                                                   "NAXIS2=0", "PCOUNT=0", "GCOUNT=1", "TFIELDS=99999999"},
                                                  "")),
              HasSubstr("TFIELDS"));
  EXPECT_THAT(refusal_of(std::string(file).replace(file.find("NAXIS1  = "), 10, "NAXIS1  =\x1b")),
              HasSubstr("no valid NAXIS1"));
  expect_damage_survived(file, 29);
}

}  // namespace
}  // namespace nearglow
