#include <initializer_list>

#include "dataset/number.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

using namespace std::string_literals;

/// Each text must give the same two points, with x and y found by name or as the only columns.
void expect_clean(std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) {
    const Dataset dataset = load(text);
    EXPECT_EQ(rows_of(dataset), (Rows{{1234.5, -2.25}, {3, 4}})) << text;
    EXPECT_THAT(dataset.notes, IsEmpty()) << text;
  }
}

template <class Unit>
std::string bytes_of(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof unit; ++i) {
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
    }
  }
  return bytes;
}

TEST(TextSpelling, AnyUsualSeparatorIsFound) {
  expect_clean({"x,y\n1234.5,-2.25\n3,4\n", "x;y\n1234.5;-2.25\n3;4\n", "x\ty\n1234.5\t-2.25\n3\t4\n",
                "x|y\n1234.5|-2.25\n3|4\n", "  x   y\n1234.5 \t-2.25 \n 3 4\n",
                "x\t\ty\n1234.5\t-2.25\n3\t\t4\n", "sep=:\nx:y\n1234.5:-2.25\n3:4\n"});
}

TEST(TextSpelling, OtherSeparatorsWithinCellsDoNotMislead) {
  expect_clean({"x,y,tags\n1234.5,-2.25,a;1;2;b\n3,4,c|5|6\n",
                "name\tx\ty\nFlat 1 of 2\t1234.5\t-2.25\nb, c\t3\t4\n",
                "x;y;Town, Land\n1234,5;-2,25;a, b\n3;4;c, d\n", "Survey, May\n1234,5;-2,25\n3,0;4,0\n"});
}

TEST(TextSpelling, LinesMayEndInAnyWay) {
  expect_clean({"x,y\r\n1234.5,-2.25\r\n3,4\r\n", "x,y\r1234.5,-2.25\r3,4\r", "x,y\r\n1234.5,-2.25\n3,4",
                "x,y\r\r\n1234.5,-2.25\r\r\n3,4\r\r\n\x1a"});
}

TEST(TextSpelling, PaddingQuotesAndTrailingSeparatorsChangeNothing) {
  expect_clean({" X , Y \n 1234.5 , -2.25\n3,\t4\n", "\"x\", \"y\"\n\"1234.5\" , \"-2.25\"\n\"3\",\"4\"\n",
                "x,y,\n1234.5,-2.25,\n3,4,\n", "x,y\n1234.5,-2.25,\n3,4,\n",
                "x,y,note\n1234.5,-2.25\n3,4,a\n"});
  EXPECT_THAT(load("x,y,\n1,2,\n").table->names(), ElementsAre("x", "y"));
}

TEST(TextSpelling, DecimalCommasAndGroupedDigitsAreRead) {
  expect_clean({"x;y\n1234,5;-2,25\n3;4\n", "1234,5;-2,25\n3;4\n", "1234,5 -2,25\n3,0 4,0\n",
                "x,y\n\"1234,5\",\"-2,25\"\n3,4\n", "x;y\n1.234,5;-2,25\n3;4\n",
                "x,y\n\"1,234.5\",-2.25\n3,4\n", "x;y\n1\u00A0234,5;-2,25\n3;4\n",
                "x;y\n1\xA0"s + "234,5;-2,25\n3;4\n", "x;y\n1'234.5;-2.25\n3;4\n",
                "x;y\n1234.5;-2,25\n3;4\n"});
}

TEST(TextSpelling, SignsAndExponentsMayTakeManyForms) {
  expect_clean({"x,y\n+1234.5,\u22122.25\n+3.,4e0\n", "x,y\n1.2345D+03,(2.25)\n３,.4E1\n",
                "x,y\n1234.5,2.25-\n3,4\n"});
}

TEST(TextSpelling, ANumberIsAWholeCell) {
  for (const char* cell :
       {"50.7BLS8", "1.2.3", "12,34", "1,2345", "0,123", "--1", "+-1", "1e", "0x10", "1 2", "-", ""}) {
    EXPECT_EQ(parse_number(cell, '.'), std::nullopt) << cell;
    EXPECT_EQ(rows_of("x\ty\n0\t0\n"s + cell + "\t1\n", {.decimal = '.'}), (Rows{{0, 0}, {}})) << cell;
  }
  EXPECT_EQ(parse_number("12,34,567.5", '.'), 1234567.5);
}

TEST(TextSpelling, AColumnsOtherCellsSettleAnAmbiguousOne) {
  EXPECT_EQ(rows_of("x;y\n1.234;1,234\n0,5;0,5\n"), (Rows{{1234, 1.234}, {0.5, 0.5}}));
  EXPECT_EQ(rows_of("x;y\n1.234;1,234\n0.5;0.5\n"), (Rows{{1.234, 1234}, {0.5, 0.5}}));
}

TEST(TextSpelling, AnAmbiguousDecimalMarkIsNotedAndAFlagSettlesIt) {
  const std::string text = "x;y\n1,234;5\n";
  EXPECT_EQ(rows_of(text), (Rows{{1.234, 5}}));
  EXPECT_THAT(notes_of(text), AllOf(HasSubstr("\"1,234\""), HasSubstr("--decimal")));
  EXPECT_EQ(rows_of(text, {.decimal = '.'}), (Rows{{1234, 5}}));
  EXPECT_EQ(notes_of(text, {.decimal = '.'}), "");
  EXPECT_EQ(notes_of("x;y;price\n1;2;1,234\n"), "");
}

TEST(TextSpelling, AnAmbiguousSeparatorIsNotedAndAFlagSettlesIt) {
  EXPECT_THAT(notes_of("1,500 200,25\n"), HasSubstr("--separator"));
  EXPECT_EQ(rows_of("1,500 200,25\n", {.separator = ' '}), (Rows{{1.5, 200.25}}));
}

TEST(TextSpelling, AnAmbiguousFirstLineIsNotedAndAFlagSettlesIt) {
  EXPECT_EQ(rows_of("0,1\n2.5,3.5\n"), (Rows{{2.5, 3.5}}));
  EXPECT_THAT(notes_of("0,1\n2.5,3.5\n"), HasSubstr("--no-header"));
  EXPECT_EQ(rows_of("0,1\n2.5,3.5\n", {.header = false}), (Rows{{0, 1}, {2.5, 3.5}}));
  EXPECT_EQ(rows_of("0,1\n2,3\n"), (Rows{{0, 1}, {2, 3}}));
  EXPECT_THAT(notes_of("town,2019,2020\na,2,3\n"), HasSubstr("--header"));
  EXPECT_EQ(rows_of("0,1\n2,3\n", {.header = true}), (Rows{{2, 3}}));
}

TEST(TextSpelling, TitlesCommentsAndUnitsAreNotRecords) {
  expect_clean({"Survey of 12 May\n\nx,y\n1234.5,-2.25\n3,4\n", "Report,\n,\nx,y\n1234.5,-2.25\n3,4\n",
                "Origin,100,200\nname,x,y\na,1234.5,-2.25\nb,3,4\n", "Place,Place\nx,y\n1234.5,-2.25\n3,4\n",
                "# made today\nx,y\n1234.5,-2.25\n#7,8\n// gap\n3,4\n", "x,y\nm,m\n1234.5,-2.25\n3,4\n",
                "```csv\nx,y\n1234.5,-2.25\n3,4\n```\n", "Scan 12 of 2020\n1234.5 -2.25\n3 4\n",
                "x,y\n1234.5,-2.25\nx,y\n3,4\n"});
}

TEST(TextSpelling, AHeaderMayBeACommentOrHaveItsOwnSeparator) {
  expect_clean({"# y x\n-2.25 1234.5\n4 3\n", "//Y X\n-2.25 1234.5\n4 3\n", "#y,x\n-2.25,1234.5\n4,3\n",
                "# Columns: lat lon\n# more\n-2.25,1234.5\n4,3\n", "y x\n-2.25,1234.5\n4,3\n",
                "#,y,x\n1,-2.25,1234.5\n2,4,3\n", "y [m] x [m]\n-2.25 1234.5\n4 3\n"});
}

TEST(TextSpelling, AHeaderMayLeaveOutTheColumnOfRowNames) {
  expect_clean({"\"x\" \"y\"\n\"1\" 1234.5 -2.25\n\"2\" 3 4\n", "x\ty\nAAC\t1234.5\t-2.25\nGGT\t3\t4\n"});
  EXPECT_THAT(notes_of("x,y\n1,5,6\n2,7,8\n"), HasSubstr("one name short"));
  EXPECT_EQ(rows_of("x,y\n1,2,a\n3,4,b\n"), (Rows{{1, 2}, {3, 4}}));
}

TEST(TextSpelling, CountLinesAreNotRecords) {
  expect_clean({"2\n1234.5 -2.25\n3 4\n", "1\n1234.5 -2.25\n1\n3 4\n", "//X Y\n2\n1234.5 -2.25\n3 4\n"});
  EXPECT_THAT(notes_of("1000\n1 2 3\n"), HasSubstr("announces 1,000 rows and has 1"));
}

TEST(TextSpelling, EveryEncodingBecomesUtf8) {
  EXPECT_EQ(text_at(load("\uFEFFx,y,n\n1,2,Zürich\n"), 0, 2), "Zürich");
  EXPECT_EQ(text_at(load("x,y,n\n1,2,K\xF6ln \x80\n"), 0, 2), "Köln €");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(text_at(load(bytes_of(u"\uFEFFx\ty\tn\r\n1\t2\t東京😀\r\n"s, big_endian)), 0, 2), "東京😀");
    expect_clean({bytes_of(u"x,y\n1234.5,-2.25\n3,4\n"s, big_endian)});
  }
}

TEST(TextSpelling, EachCellIsUtf8OrElseWindows1252) {
  const std::vector<std::pair<std::string, std::string>> cells{
      {"Zürich", "Zürich"},
      {"Besan\xE7on", "Besançon"},
      {"Troms\xF8", "Tromsø"},
      {"\xB5m", "µm"},
      {"ü\xFC", "Ã¼ü"},
      {"\xC0\xAF", "À¯"},
      {"\xED\xA0\x80", "í\u00A0€"},
      {"\x81\x8D\x8F\x90\x9D", "\u0081\u008D\u008F\u0090\u009D"}};
  std::string file = "x,y,n\n";
  for (const auto& [stored, text] : cells) {
    EXPECT_EQ(text_at(load("x,y,n\n1,2," + stored), 0, 2), text);
    file += "1,2," + stored + '\n';
  }
  const Dataset joined = load(file);
  for (Row row = 0; row < cells.size(); ++row) {
    EXPECT_EQ(text_at(joined, row, 2), cells[row].second);
  }
}

TEST(TextSpelling, InvalidCodeUnitsBecomeReplacementCharacters) {
  for (const bool big_endian : {false, true}) {
    const std::string utf16 = bytes_of(u"\uFEFFx,y,n\n1,2,\xD800z\xDC00\xD800😀\xD800"s, big_endian);
    EXPECT_EQ(text_at(load(utf16), 0, 2), "\uFFFDz\uFFFD\uFFFD😀\uFFFD");
    EXPECT_EQ(text_at(load(utf16 + '!'), 0, 2), "\uFFFDz\uFFFD\uFFFD😀\uFFFD");
    const std::string utf32 = bytes_of(U"\uFEFFx,y,n\n1,2,東\x110000\xD83D\xDE00\xD800z"s, big_endian);
    EXPECT_EQ(text_at(load(utf32), 0, 2), "東\uFFFD😀\uFFFDz");
  }
}

TEST(TextSpelling, SurrogatePairsSurviveAnywhereInALongFile) {
  std::u16string text = u"\uFEFFx,y,n\n1,2,";
  for (int i = 0; i < 10'000; ++i) {
    text += u"😀a";
  }
  EXPECT_EQ(text_at(load(bytes_of(text, false)), 0, 2), repeat("😀a", 10'000));
}

TEST(TextSpelling, AListOfNumbersIsAllFiniteOrEmpty) {
  EXPECT_THAT(parse_numbers("+1, -2.5 x1e3", ",x"), ElementsAre(1, -2.5, 1000));
  for (const char* text : {"", "1,", "1,nan", "inf", "1e999", "1 2", "5-"}) {
    EXPECT_THAT(parse_numbers(text, ","), IsEmpty()) << text;
  }
}

TEST(TextSpelling, EvidenceCountsHoweverLateItComes) {
  constexpr Row early = 50'000;
  const Dataset dataset = load("x;y;name\n" + repeat("1.250;7;a\n", early) + "2,5;0,25;\"K\xF6ln;\n1;2\"\n");
  const Rows rows = rows_of(dataset);
  ASSERT_EQ(rows.size(), early + 1);
  EXPECT_THAT(rows.front(), ElementsAre(1250, 7));
  EXPECT_THAT(rows.back(), ElementsAre(2.5, 0.25));
  EXPECT_EQ(text_at(dataset, early, 2), "Köln;\n1;2");
}

}  // namespace
}  // namespace nearglow
