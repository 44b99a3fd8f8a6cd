#include <fmt/core.h>

#include <random>

#include "io/limits.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

TEST(TextRecords, RowsWithoutAPositionKeepTheirNumbers) {
  const std::string text = "x,y\nNaN,NA\n0,0\n\n,5\ninf,1\n#N/A,2\n7\n10,0\n";
  EXPECT_EQ(rows_of(text), (Rows{{}, {0, 0}, {}, {}, {}, {}, {10, 0}}));
  EXPECT_EQ(notes_of(text), "5 rows have no position; the first is on line 2, where \"x\" is \"NaN\"\n");
  EXPECT_EQ(rows_of("NA,NA\n1,2\n"), (Rows{{}, {1, 2}}));
}

TEST(TextRecords, BareSeparatorsCountUnlessOnlySuchLinesFollow) {
  EXPECT_EQ(rows_of("x,y\n,\n1,2\n,\n  \n3,4\n,\n\n,\n"), (Rows{{}, {1, 2}, {}, {3, 4}}));
  EXPECT_EQ(rows_of("x\ty\n1\t2\n\t\n3\t4\n\t\n"), (Rows{{1, 2}, {}, {3, 4}}));
  EXPECT_EQ(rows_of("x,y\n1,2\n" + repeat(",\n", 30'000)).size(), 1);
}

TEST(TextRecords, LineNumbersCountEveryLineOfTheFile) {
  EXPECT_EQ(notes_of("Title\r\n\r\nn,x,y\r\n\"a\nb\",1,2\r# note\nc,3,\n"),
            "1 row has no position; it is on line 7, where \"y\" is empty\n");
}

TEST(TextRecords, CellsAreKeptAsTyped) {
  const Dataset dataset = load("code,x,y,note\n00501,1.50,2,\"a, \"\"b\"\"\nc\"\n7,3,4\n");
  EXPECT_EQ(dataset.table->record(0), (std::vector<Cell>{"00501", "1.50", "2", "a, \"b\"\nc"}));
  EXPECT_EQ(dataset.table->record(1), (std::vector<Cell>{"7", "3", "4", ""}));
}

TEST(TextRecords, StrayQuotesSwallowNothing) {
  const Dataset dataset =
      load("n,x,y\n5\" nail,1,2\n\"open,3,4\n\"Big\" Joe,5,6\n\"a \\\"b\\\", c\",7,8\n\"end,9,0\n");
  EXPECT_EQ(rows_of(dataset), (Rows{{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 0}}));
  EXPECT_EQ(text_at(dataset, 2, 0), "\"Big\" Joe");
  EXPECT_EQ(text_at(dataset, 3, 0), "a \"b\", c");
}

TEST(TextRecords, ALabelMayStartLikeAComment) {
  EXPECT_EQ(rows_of("colour,x,y\n#ff0000,1,2\n# a, 5, 6\n# x, y in metres\n#00ff00,3,4\n"),
            (Rows{{1, 2}, {5, 6}, {3, 4}}));
  EXPECT_EQ(rows_of("x,y\n1,2\n# 5,6\n3,4\n"), (Rows{{1, 2}, {3, 4}}));
}

TEST(TextRecords, EmptyAndRepeatedNamesAreMadeDistinct) {
  EXPECT_THAT(load(",x,y,a,a,a_2\n0,1,2,3,4,5\n").table->names(),
              ElementsAre("0", "x", "y", "a", "a_3", "a_2"));
}

TEST(TextRecords, SurplusCellsAreKeptAndNoted) {
  const std::string text = "n,x,y\n" + repeat("a,1,2\n", 5000) + "Flat, 3,4,5\n";
  EXPECT_THAT(notes_of(text), HasSubstr("1 row has more cells than there are columns, first on line 5002"));
  EXPECT_EQ(text_at(load(text), 5000, 3), "5");
}

TEST(TextRecords, ARowOfTotalsIsNoted) {
  EXPECT_THAT(notes_of("n,x,y\na,1,2\nTotal,1,2\n"), HasSubstr("line 3 looks like a row of totals"));
}

TEST(TextRecords, QuotedLinesThatLookLikeRecordsSurviveSplittingAmongThreads) {
  std::mt19937 random(1);
  std::string text = "x,y,note\r\n";
  Rows expected;
  std::vector<std::string> notes;
  while (text.size() < 5'000'000) {
    const auto row = static_cast<double>(expected.size());
    notes.push_back(repeat("8,9,\r\n", random() % 500 == 0 ? 9000 : random() % 8));
    text += fmt::format("{},{},\"{}\"\r\n", row, -row, notes.back());
    expected.push_back({row, -row});
  }
  const Dataset dataset = load(text);
  ASSERT_EQ(rows_of(dataset), expected);
  for (Row row = 0; row < notes.size(); row += 97) {
    ASSERT_EQ(text_at(dataset, row, 2), notes[row]);
  }
}

TEST(TextRecords, LinesPastTheLimitsAreRefused) {
  EXPECT_THAT(refusal_of(repeat("a,", max_columns + 9)), HasSubstr("more than 100,000 columns"));
  EXPECT_THAT(refusal_of("x,y\n1,2\n3," + std::string(max_line_bytes, 'a') + "\n"),
              HasSubstr("line 3 is longer than 16 MB"));
  EXPECT_THAT(refusal_of("x,y\n1,2\n" + repeat("1,", max_columns + 1) + "\n3,4\n"),
              HasSubstr("line 3 has more than 100,000 columns"));
}

TEST(TextRecords, TelephoneNumbersDoNotHideTheSeparator) {
  const std::string first = "Name;x;y;Tel\nA;1,5;2,5;+41 44 123\n";
  EXPECT_EQ(rows_of(first + "B;2,5;3,5;+49 22 1123\n"), (Rows{{1.5, 2.5}, {2.5, 3.5}}));
  EXPECT_EQ(rows_of(first + repeat("B;2,5;3,5;\n", 300)).front(), (std::vector{1.5, 2.5}));
}

TEST(TextRecords, NumbersOfEveryLengthRoundAsTheCLibraryRoundsThem) {
  std::mt19937_64 random(1);
  for (std::size_t length = 1; length <= 18; ++length) {
    std::string text = "x,y,note\n";
    Rows expected;
    for (std::size_t row = 0; row < 20 * length; ++row) {
      const std::string whole = std::to_string(random() | 1ULL << 63).substr(1, length);
      const std::string number = (row % 2 == 0 ? "-" : "") + std::string(whole).insert(row % length + 1, ".");
      text.append(number).append(",").append(whole).append(",a note that is long enough\r\n");
      expected.push_back({std::stod(number), std::stod(whole)});
    }
    EXPECT_EQ(rows_of(text, {.decimal = '.'}), expected) << length;
  }
}

TEST(TextRecords, ASurplusCellAmongPlainRecordsIsFoundAtAnyOffset) {
  for (std::size_t padding = 0; padding < 17; ++padding) {
    const std::string text =
        "x,y\n" + repeat("1,2\n", 1500) + "3," + std::string(padding, '0') + "4,5\n6\n" + repeat("1,2\n", 9);
    const Dataset dataset = load(text);
    EXPECT_EQ(dataset.table->rows(), 1511U);
    EXPECT_EQ(text_at(dataset, 1500, 2), "5");
  }
}

}  // namespace
}  // namespace nearglow
