// Columns that mean more than their text or their nearest double.
#include <gmock/gmock.h>

#include "app/workspace/format.h"
#include "app/workspace/view_spec.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/summary.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

using testing::ElementsAre;

/// A table whose column v has these cells.
class Values : public testing::Test {
 protected:
  void set(const std::vector<std::string>& cells) {
    table = dataset_of(fmt::format("x,y,v\n1,2,{}\n", fmt::join(cells, "\n1,2,"))).table;
  }
  std::vector<Row> where(std::string_view filter) const {
    return rows_passing(filter, *table, unwatched)->list(0, table->rows());
  }
  ColumnSummary summary() const {
    return summarise_rows(*table, {2}, RowSet::all_of(table->rows()), unwatched).at(0);
  }

  std::shared_ptr<const Table> table;
  Progress progress;
  ProgressRange unwatched{progress};
};

TEST_F(Values, NaIsNamibiaAmongCountriesAndAGapElsewhere) {
  set({"ZA", "NA", "BW", "", "DE"});
  EXPECT_THAT(where("v == 'NA'"), ElementsAre(1));
  EXPECT_EQ(summary().missing, 1U);
  set({"setosa", "NA", "virginica", ""});
  EXPECT_EQ(summary().missing, 2U);
  set({"1.5", "NA", "2"});
  EXPECT_EQ(summary().missing, 1U);
}

TEST_F(Values, BooleansMatchHoweverEitherSideSpellsThem) {
  set({"true", "FALSE", "True", ""});
  for (const char* filter :
       {"v == true", "v == True", "v == \"True\"", "v == 'TRUE'", "v == 1", "v in (true)"}) {
    EXPECT_THAT(where(filter), ElementsAre(0, 2)) << filter;
  }
  EXPECT_THAT(where("v == false"), ElementsAre(1));
  EXPECT_THROW(where("v == 'yes'"), FilterSyntaxError);
}

TEST_F(Values, CloseIdsOf64BitsStayApart) {
  set({"5853498713190525696", "5853498713190525697", "5853498713190525696", "5853498713190525698"});
  EXPECT_EQ(color_by(*table, {"v"}, unwatched).categories.size(), 3U);
  const Coloring scale = color_by(*table, {"v", ColorScale::linear}, unwatched);
  EXPECT_THAT(std::vector(scale.codes.span().begin(), scale.codes.span().end()), ElementsAre(0, 127, 0, 254));
  EXPECT_THAT(where("v in (5853498713190525697, 3)"), ElementsAre(1));
  EXPECT_EQ(format_statistic(summary().highest, summary().info), "5853498713190525698");
}

TEST_F(Values, TimesAreComparedAndColouredAsInstants) {
  set({"2024-01-01T00:00:00Z", "2024-01-01T13:00:00+12:00", "2024-01-01T02:00:00Z"});
  EXPECT_THAT(where("v < '2024-01-01T01:30:00Z'"), ElementsAre(0, 1));
  const Coloring scale = color_by(*table, {"v"}, unwatched);
  EXPECT_THAT(std::vector(scale.codes.span().begin(), scale.codes.span().end()), ElementsAre(0, 127, 254));
  EXPECT_EQ(format_statistic(summary().highest, summary().info), "2024-01-01 02:00:00Z");

  ColorRequest request{"v"};
  ASSERT_TRUE(request.read_range("2024-01-01, 2024-01-01T01:00"));
  EXPECT_EQ(color_by(*table, request, unwatched).above, 1U);
}

TEST_F(Values, TimesInTextDifferByANanosecond) {
  set({"2024-01-01T00:00:00.123456789Z", "2024-01-01T00:00:00.123456790Z", "2024-01-01T00:00:00.123456791Z"});
  EXPECT_THAT(where("v == '2024-01-01T00:00:00.123456790Z'"), ElementsAre(1));
  EXPECT_THAT(where("v > '2024-01-01T00:00:00.123456790Z'"), ElementsAre(2));
  EXPECT_THAT(where("v in ('2024-01-01T00:00:00.123456789Z', '2025-01-01T00:00Z')"), ElementsAre(0));
}

TEST_F(Values, TextThatWouldSortWronglyIsRefused) {
  set({"2024-03-31", "2024-04-02", "2024-11-01"});
  EXPECT_THROW(where("v > '2024-4-1'"), FilterSyntaxError);
  EXPECT_THROW(where("v > '04/01/2024'"), FilterSyntaxError);
  EXPECT_THAT(where("v >= '2024-04'"), ElementsAre(1, 2));
  set({"9.5", "250"});
  EXPECT_THROW(where("v > '100'"), FilterSyntaxError);
}

TEST_F(Values, AFewCellsOfAnotherKindAreComparedAsText) {
  std::vector<std::string> cells(20, "08:00:00");
  cells.insert(cells.end(), {"25:30:00", ""});
  set(cells);
  EXPECT_THAT(where("v > '23:30:00'"), ElementsAre(20));
  cells.assign(20, "True");
  cells.insert(cells.end(), {"maybe", "False"});
  set(cells);
  EXPECT_THAT(where("v != 'True'"), ElementsAre(20, 21));
  EXPECT_THAT(where("v in ('False', 'no')"), ElementsAre(21));
}

TEST_F(Values, ATimeWithNoZoneMeansTheTimeAsWritten) {
  set({"2024-03-05T00:30:00+02:00", "2024-03-05T12:30:00+02:00"});
  EXPECT_THAT(where("v > '2024-03-05 06:00'"), ElementsAre(1));
  EXPECT_THAT(where("v in ('2024-03-05 00:30', '2024-01-01')"), ElementsAre(0));
}

TEST_F(Values, PostcodesKeepTheirZeros) {
  set({"00501", "10001", "00501", "00501"});
  EXPECT_EQ(summary().values.at(0).first, "00501");
  EXPECT_THAT(where("v > '05'"), ElementsAre(1));
}

TEST_F(Values, AListMatchesEachOfManyItems) {
  set({"b7", "c", "a4999", "a5000"});
  std::string items;
  for (int item = 0; item < 5000; ++item) {
    items += fmt::format("'a{}', ", item);
  }
  EXPECT_THAT(where("v in (" + items + "'b7')"), ElementsAre(0, 2));
}

TEST(Statistics, HaveTheDecimalsOfAFixedPointColumn) {
  EXPECT_EQ(format_statistic({849'393.9}, {.decimals = 2}), "849393.90");
  EXPECT_EQ(format_cell(849'393.9, {.decimals = 3}), "849393.900");
  EXPECT_EQ(format_statistic({5'400'149.25}, {}), "5400149.25");
  EXPECT_EQ(format_statistic({1.0 / 3}, {}), "0.33333");
}

}  // namespace
}  // namespace nearglow
