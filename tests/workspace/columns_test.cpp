// Filters, searches, summaries and colourings of a table.
#include <gmock/gmock.h>

#include "app/workspace/view_spec.h"
#include "dataset/filter.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/summary.h"
#include "dataset/text_matcher.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Columns : public testing::Test {
 protected:
  std::vector<Row> where(std::string_view filter) const {
    return rows_passing(filter, table(), unwatched)->list(0, table().rows());
  }
  std::vector<Row> containing(std::string_view text) const {
    return rows_containing(table(), text, unwatched).list(0, table().rows());
  }

  /// The filter with the mistake in braces, and then the message.
  std::string syntax_error_in(std::string_view filter) const {
    try {
      where(filter);
    } catch (const FilterSyntaxError& syntax_error) {
      return syntax_error.before + "{" + syntax_error.wrong + "}" + syntax_error.after + ": " +
             syntax_error.what();
    }
    return "no mistake";
  }

  Coloring coloring_of(const std::vector<std::string>& cells, const ColorRequest& request = {"v"}) const {
    std::string text = "x,y," + request.column + "\n";
    for (const std::string& cell : cells) {
      text += "1,2," + cell + "\n";
    }
    return color_by(*dataset_of(text).table, request, unwatched);
  }

  const Table& table() const { return *towns.table; }

  Progress progress;
  const ProgressRange unwatched{progress};
  const Dataset towns = dataset_of(
      "name,state,x,y,head count,id\n"
      "Albany,NY,1,42.7,100,9007199254740992\n"
      "Zürich,ZH,2,47.4,NA,9007199254740993\n"
      "O'Fallon,NY,3,40.7,20,3\n"
      "ΑΘΉΝΑ,,-4,38,3,4\n");
};

TEST_F(Columns, NotBindsTighterThanAndAndThatThanOr) {
  EXPECT_THAT(where(R"(state == "NY" and y > 42)"), ElementsAre(0));
  EXPECT_THAT(where(R"(x == 2 or state == 'NY' and y < 42)"), ElementsAre(1, 2));
  EXPECT_THAT(where(R"((x == 2 OR state = 'NY') && y < 42)"), ElementsAre(2));
  EXPECT_THAT(where("not x > 1 and y > 40"), ElementsAre(0));
}

TEST_F(Columns, EveryKindOfTestWorks) {
  EXPECT_THAT(where("-4 < x <= 2"), ElementsAre(0, 1));
  EXPECT_THAT(where("x in (1, -4)"), ElementsAre(0, 3));
  EXPECT_THAT(where(R"(state not in ["NY"])"), ElementsAre(1, 3));
  EXPECT_THAT(where(R"(name contains "zuri")"), ElementsAre(1));
  EXPECT_THAT(where(R"(name == "O'Fallon")"), ElementsAre(2));
  EXPECT_THAT(where("`head count` < y"), ElementsAre(2, 3));
  EXPECT_THAT(where("row >= 3"), ElementsAre(3));
  EXPECT_THAT(where("id == 9007199254740993"), ElementsAre(1));
}

TEST_F(Columns, AMissingValueFailsEveryComparison) {
  EXPECT_THAT(where("`head count` != 100"), ElementsAre(2, 3));
  EXPECT_THAT(where(R"(state != "NY")"), ElementsAre(1));
  EXPECT_THAT(where("`head count` is missing or state is missing"), ElementsAre(1, 3));
}

TEST_F(Columns, AMistakeIsPointedAt) {
  EXPECT_THAT(syntax_error_in("x > 1 and hight < 2"), HasSubstr("x > 1 and {hight} < 2: no column"));
  EXPECT_THAT(syntax_error_in("state == NY"), testing::AllOf(HasSubstr("{NY}"), HasSubstr("quotes")));
  EXPECT_THAT(syntax_error_in("state > 5"), HasSubstr("{5}"));
  EXPECT_THAT(syntax_error_in("x == '2.0'"), HasSubstr("no quotes"));
  EXPECT_EQ(syntax_error_in("x == '2'"), "no mistake");
  EXPECT_THAT(syntax_error_in("(x > 1"), HasSubstr("{(}x > 1: this bracket is never closed"));
  EXPECT_THAT(syntax_error_in("x >"), HasSubstr("x >{}:"));
  EXPECT_THAT(syntax_error_in("head count > 1"), HasSubstr("backticks"));
  EXPECT_THAT(syntax_error_in("name == \"Alb"), HasSubstr("{\""));
  EXPECT_THAT(syntax_error_in(std::string(5000, '(')), HasSubstr("nested"));
}

TEST_F(Columns, ASearchIgnoresCaseAndAccentsInAnyColumn) {
  EXPECT_THAT(containing("ZURICH"), ElementsAre(1));
  EXPECT_THAT(containing("αθηνα"), ElementsAre(3));
  EXPECT_THAT(containing("ny"), ElementsAre(0, 2));
  EXPECT_THAT(containing("40.7"), ElementsAre(2));
  EXPECT_THAT(containing("state"), IsEmpty());
  for (const auto& [typed, name] :
       {std::pair("tromso", "Tromsø"), {"lodz", "Łódź"}, {"da nang", "Đà Nẵng"}, {"bakir", "Diyarbakır"}}) {
    EXPECT_TRUE(TextMatcher(typed).is_in(std::string(name))) << name;
  }
}

TEST_F(Columns, ASummaryIsOfTheChosenRowsAlone) {
  RowSet rows = RowSet::all_of(4);
  rows.subtract(*rows_passing("row == 3", table(), unwatched));
  const std::vector<ColumnSummary> summary = summarise_rows(table(), {1, 4}, rows, unwatched);
  EXPECT_THAT(summary.at(0).values, ElementsAre(FieldsAre("NY", 2), FieldsAre("ZH", 1)));
  EXPECT_THAT(summary.at(1),
              FieldsAre("head count", testing::_, 1, 2, ExactNumber{20}, 60, ExactNumber{100}, IsEmpty()));
}

auto is_category(const std::string& value, const std::string& label, Row count, int code) {
  return FieldsAre(value, label, count, code, testing::_, testing::_, testing::_);
}

TEST_F(Columns, WholeNumbersThatRepeatAreCategoriesWithCounts) {
  const Coloring coloring = coloring_of({"9.0", "0.0", "9", "", "0.0", "9.0"});
  EXPECT_EQ(coloring.scale, ColorScale::categories);
  EXPECT_THAT(coloring.categories, ElementsAre(is_category("0.0", "0", 2, 0), is_category("9.0", "9", 3, 1),
                                               is_category("", "missing", 1, Coloring::missing_code)));
  EXPECT_THAT(std::vector(coloring.codes.span().begin(), coloring.codes.span().end()),
              ElementsAre(1, 0, 1, Coloring::missing_code, 0, 1));
}

TEST_F(Columns, TooManyCategoriesShareOneForTheRarest) {
  std::vector<std::string> cells(3, "common");
  for (int i = 0; i < 300; ++i) {
    cells.push_back("word" + std::to_string(i));
  }
  const Coloring coloring = coloring_of(cells);
  EXPECT_THAT(coloring.categories.front(), is_category("common", "common", 3, 0));
  EXPECT_THAT(coloring.categories.back(), is_category("(other)", "other", 300 - 253, Coloring::last_code));
}

TEST_F(Columns, StraysDoNotRuinTheRangeAndMissingValuesHaveTheirOwnCode) {
  std::vector<std::string> cells{"-9999", "1e30", "NaN"};
  for (int i = 0; i <= 1000; ++i) {
    cells.push_back(std::to_string(i / 100.0));
  }
  const Coloring coloring = coloring_of(cells);
  EXPECT_EQ(coloring.range, (Range{0, 10}));
  EXPECT_EQ(std::pair(coloring.below, coloring.above), (std::pair<Row, Row>(1, 1)));
  EXPECT_EQ(coloring.codes[0], 0);
  EXPECT_EQ(coloring.codes[1], Coloring::last_code);
  EXPECT_EQ(coloring.codes[2], Coloring::missing_code);
  EXPECT_EQ(coloring.codes[503], Coloring::last_code / 2);
}

TEST_F(Columns, ALogarithmicScaleSpacesFactorsEvenlyAndHasNoPlaceForZero) {
  const Coloring coloring = coloring_of({"1", "100", "10000", "0"}, {"v", ColorScale::logarithmic});
  EXPECT_THAT(std::vector(coloring.codes.span().begin(), coloring.codes.span().end()),
              ElementsAre(0, 127, 254, Coloring::missing_code));
  EXPECT_THROW(coloring_of({"a", "b"}, {"v", ColorScale::linear}), Error);
}

}  // namespace

}  // namespace nearglow
