#include <fstream>

#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "tests/io/exporting.h"

namespace nearglow {
namespace {

class EveryFormat : public Export, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (!NEARGLOW_HAS_ARROW && GetParam() == std::string("parquet"))
      GTEST_SKIP() << "this build has no Arrow";
  }

  Dataset round_trip(const Dataset& dataset, const std::vector<Row>& rows = {}) {
    return load(save(dataset, std::string("out.") + GetParam(), rows));
  }
};

TEST_P(EveryFormat, KeepsRowNumbersTextCodesAndEveryDigit) {
  const Dataset source = load(
      "zip,x,y,name,id\n"
      "1,0,0,left out,1\n"
      "00501,0.1234567890123456,5123456.789012345,\"Zürich, \"\"HB\"\"\n東京\",9007199254740993\n"
      "99950,-1e-300,2,,18446744073709551615\n");
  const Dataset back = round_trip(source, {1, 2});
  EXPECT_EQ(rows_of(back), (Rows{{0.1234567890123456, 5123456.789012345}, {-1e-300, 2}}));
  const auto column = [&](const char* name) {
    return std::vector{text_of(cell_named(back, 0, name)), text_of(cell_named(back, 1, name))};
  };
  EXPECT_THAT(column("row"), ElementsAre("1", "2"));
  EXPECT_THAT(column("zip"), ElementsAre("00501", "99950"));
  EXPECT_THAT(column("name"), ElementsAre("Zürich, \"HB\"\n東京", ""));
  EXPECT_THAT(column("id"), ElementsAre("9007199254740993", "18446744073709551615"));
}

TEST_P(EveryFormat, ReopensOnTheSamePositionsWhateverTheSourceWas) {
  for (const std::string& file :
       {npy("'<f4'", "(2, 3)", packed({0.1F, 0.2F, 0.3F, 1e-7F, 16777216.0F, -3.3F})), las(las_strip(3, 5)),
        std::string("lon;lat\n8,5;47,25\n1.234,5;-3\n;4\n"), std::string("0.5 1.5\n2.5 3.5\n")}) {
    EXPECT_EQ(rows_of(round_trip(load(file))), rows_of(file));
  }
}

TEST_P(EveryFormat, TextThatLooksLikeANumberOrAGapStaysAsTyped) {
  const Dataset back = round_trip(
      load("x,y,phone,id,land,part\n1,2,+4922112345,12e3,NA,1.10\n2,3,+14155550100,1e5,NA,new\n"), {0});
  for (const auto& [name, text] :
       {std::pair("phone", "+4922112345"), {"id", "12e3"}, {"land", "NA"}, {"part", "1.10"}}) {
    EXPECT_EQ(text_of(cell_named(back, 0, name)), text);
  }
}

TEST_P(EveryFormat, ColoursWithoutNamesStayColours) {
  const std::string file = "0 0 0.5 250 10 30\n1 0 0.5 20 240 200\n0 1 1.5 90 90 255\n";
  ASSERT_EQ(colors_of(file).size(), 3U);
  EXPECT_EQ(colors_of(save(load(file), std::string("out.") + GetParam())), colors_of(file));
}

TEST_P(EveryFormat, AnExportOfAnExportKeepsBothRowNumbers) {
  const Dataset twice = round_trip(round_trip(load("x,y\n0,1\n2,3\n4,5\n"), {1, 2}), {1});
  EXPECT_EQ(text_of(cell_named(twice, 0, "row")), "2");
  EXPECT_EQ(text_of(cell_named(twice, 0, "source_row")), "1");
  EXPECT_EQ(rows_of(twice), (Rows{{4, 5}}));
}

TEST_P(EveryFormat, ManyRowsStayInOrder) {
  std::string text = "x,y\n";
  std::vector<Row> rows;
  Rows expected;
  for (int row = 0; row < 100'000; ++row) {
    text += std::to_string(row) + ",0.5\n";
    if (row % 7 != 0) continue;
    rows.push_back(row);
    expected.push_back({1.0 * row, 0.5});
  }
  EXPECT_EQ(rows_of(round_trip(load(text), rows)), expected);
}

TEST_P(EveryFormat, ACancelledExportLeavesTheOldFileAndNoOther) {
  const std::string name = std::string("out.") + GetParam();
  folder.write(name, "precious");
  progress.cancel();
  EXPECT_THROW(save(load("x,y\n1,2\n"), name), Cancelled);
  EXPECT_EQ(contents(name), "precious");
  EXPECT_EQ(files(), 1);
}

TEST_P(EveryFormat, SignedIntegersOf64BitsSurviveBesideGaps) {
  const Dataset back = round_trip(load("x,y,id\n0,0,-9223372036854775807\n0,1,\n0,2,9223372036854775807\n"));
  EXPECT_EQ(text_of(cell_named(back, 0, "id")), "-9223372036854775807");
  EXPECT_EQ(text_of(cell_named(back, 1, "id")), "");
  EXPECT_EQ(text_of(cell_named(back, 2, "id")), "9223372036854775807");
}

TEST_P(EveryFormat, OneLongCellDoesNotPadTheOtherRows) {
  std::string text = "x,y,note\n0,0," + std::string(40'000, 'a') + "\n";
  for (int row = 1; row < 10'000; ++row) {
    text += "1,2,n" + std::to_string(row) + "\n";
  }
  const std::string saved = save(load(text), std::string("out.") + GetParam());
  EXPECT_LT(saved.size(), 4 * text.size());
  EXPECT_EQ(text_of(cell_named(load(saved), 0, "note")).size(), 40'000U);
  EXPECT_EQ(text_of(cell_named(load(saved), 9999, "note")), "n9999");
}

TEST_P(EveryFormat, TimesStayTimes) {
  const Dataset back =
      round_trip(load("x,y,day,at\n0,0,2024-02-29,2024-02-29T12:30:00.5Z\n0,1,,1970-01-01T00:00:01Z\n"));
  for (const auto& [name, text] : {std::pair("day", "2024-02-29"), {"at", "2024-02-29 12:30:00.5Z"}}) {
    const std::size_t column = column_named(back.table->names(), name);
    EXPECT_EQ(text_of(exact_numbers(*back.table, column, 0, 1).at(0).rounded,
                      back.table->info(column).time.value()),
              text);
  }
}

TEST_P(EveryFormat, AReadOnlyFileIsNotReplaced) {
  const std::string name = std::string("out.") + GetParam();
  std::filesystem::permissions(folder.write(name, "precious"), std::filesystem::perms::owner_read);
  EXPECT_THAT(error_of([&] { save(load("x,y\n1,2\n"), name); }),
              AllOf(HasSubstr(name), HasSubstr("read-only")));
  EXPECT_EQ(contents(name), "precious");
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryFormat, testing::Values("csv", "tsv", "ply", "parquet"),
                         [](const auto& test) { return test.param; });

TEST_F(Export, FormulasAreGuardedInCellsAndNamesButNumbersAreNot) {
  const Dataset source = load("x,y,=name\n-1,+2,=1+1\n0,0,@SUM(A1)\n0,0,-2+3\n0,0,\" +A1\"\n0,0,-7\n");
  EXPECT_EQ(save(source, "safe.csv"),
            "row,x,y,'=name\n0,-1,2,'=1+1\n1,0,0,'@SUM(A1)\n2,0,0,'-2+3\n3,0,0,\"' +A1\"\n4,0,0,-7\n");
  EXPECT_EQ(save(source, "raw.csv", {0}, {.verbatim = true}), "row,x,y,=name\n0,-1,2,=1+1\n");
}

TEST_F(Export, ADecimalCommaBecomesAPointAndNoDigitChanges) {
  EXPECT_EQ(save(load("x;y;sum\n1,50;2;12345678901234567,89\n"), "out.csv"),
            "row,x,y,sum\n0,1.50,2,12345678901234567.89\n");
}

TEST_F(Export, APlyOfTwoAxesGainsNoThird) {
  EXPECT_EQ(rows_of(save(load("ra,dec,Z\n1,2,3\n", {.axes = {"ra", "dec"}}), "out.ply")), (Rows{{1, 2}}));
}

TEST_F(Export, LasCoordinatesHaveOnlyTheDecimalsOfTheirScale) {
  std::string file = las({.points = {las_point(0, 84'939'395, 7, 0)}});
  file.replace(131, 48, packed({0.01, 0.01, 0.01, 0.0, 0.0, 0.0}));
  ASSERT_NE(84'939'395 * 0.01, 849'393.95);
  EXPECT_THAT(save(load(file), "out.csv"), HasSubstr("\n0,849393.95,0.07,0,"));
  EXPECT_EQ(load(file).table->info(0).decimals, 2);
}

TEST_F(Export, APlysVerticesHaveOnlyTheFormatsOwnScalarTypes) {
  const std::string file = save(load("x,y,id,long name\n0,0,18446744073709551615,Zürich\n"), "out.ply");
  const std::size_t start = file.find("element vertex");
  EXPECT_EQ(
      file.substr(start, file.find("element text") - start),
      "element vertex 1\nproperty double x\nproperty double y\nproperty uchar row\nproperty uint id_low\n"
      "property uint id_high\nproperty uint long_name\n");
}

TEST_F(Export, APackedColourBecomesPlysChannels) {
  const std::string cloud = pcd("FIELDS x y rgb\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\n", 1, "binary",
                                packed({1.0F, 2.0F}) + u32(0x102030));
  const Dataset back = load(save(load(cloud), "out.ply"));
  EXPECT_EQ(text_of(cell_named(back, 0, "red")), "16");
  EXPECT_EQ(text_of(cell_named(back, 0, "blue")), "48");
  EXPECT_EQ(colors_of(contents("out.ply")), colors_of(cloud));
}

TEST_F(Export, APathThatCannotBeWrittenIsNamedWithTheCause) {
  const Dataset source = load("x,y\n1,2\n");
  EXPECT_THAT(error_of([&] { save(source, "absent/out.csv"); }),
              AllOf(HasSubstr("absent/out.csv"), HasSubstr("No such file")));
  EXPECT_THAT(error_of([&] { save(source, "out.xlsx"); }), AllOf(HasSubstr("out.xlsx"), HasSubstr(".csv")));
  EXPECT_EQ(files(), 0);
}

}  // namespace

}  // namespace nearglow
