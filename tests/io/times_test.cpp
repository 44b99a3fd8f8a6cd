#include "dataset/cells.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

double seconds_in(std::string_view text) {
  return parse_time(text).value().instant.as_seconds();
}

TEST(Times, AreReadInEveryIsoSpelling) {
  for (const char* text :
       {"2024-02-29T12:30", "2024-02-29 12:30:00", "2024-02-29T12:30:00.000Z", "2024-02-29T13:30:00+01:00",
        "2024-02-29T07:00:00-0530", "2024-02-29 12:30:00 UTC"}) {
    EXPECT_EQ(seconds_in(text), 1'709'209'800) << text;
  }
  EXPECT_EQ(seconds_in("1969-12-31"), -86'400);
  EXPECT_EQ(seconds_in("01:00:00.25"), 3600.25);
}

TEST(Times, ThatAreImpossibleOrAmbiguousAreNotRead) {
  for (const char* text :
       {"2023-02-29", "2024-13-01", "2024-01-01T24:00", "03/05/2024", "20240305", "2024-01-01x", "12:30"}) {
    EXPECT_FALSE(parse_time(text)) << text;
  }
}

TEST(Times, AreWrittenAsTheyWereRead) {
  for (const char* text : {"0001-01-01 00:00:00", "1969-12-31 23:59:59.5", "2024-02-29 12:30:00.000125",
                           "9999-12-31 23:59:59"}) {
    EXPECT_EQ(format_time(seconds_in(text), TimeType::Kind::timestamp), text);
  }
}

TEST(Times, InTextMakeAnAxisAndKeepTheirSpelling) {
  const Dataset log = load("when,level\n1970-01-02T00:00:00Z,1.5\n1970-01-01T02:00:00+01:00,2.5\n,3.5\n");
  EXPECT_EQ(rows_of(log), (Rows{{86'400, 1.5}, {3600, 2.5}, {}}));
  EXPECT_EQ(text_at(log, 1, 0), "1970-01-01T02:00:00+01:00");
  EXPECT_TRUE(log.table->info(0).time.value().is_utc);
}

TEST(Times, InTextDoNotDisplaceTwoNumericAxes) {
  EXPECT_EQ(rows_of("day,a,b\n2024-01-01,1.5,7.5\n2024-01-02,2.5,3.5\n"), (Rows{{1.5, 7.5}, {2.5, 3.5}}));
}

TEST(Times, OfNumPyKeepTheirUnitAndNotATimeIsMissing) {
  const Dataset array =
      load(npy("[('t', '<M8[D]'), ('v', '<i8')]", "(2,)", packed<std::int64_t>({19'782, 5, INT64_MIN, 6})),
           {.axes = {"t", "v"}});
  EXPECT_EQ(rows_of(array), (Rows{{19'782, 5}, {}}));
  EXPECT_EQ(text_of(19'782, array.table->info(0).time.value()), "2024-02-29");
}

}  // namespace
}  // namespace nearglow
