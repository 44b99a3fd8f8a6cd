#include <gmock/gmock.h>

#include "app/render/overlay/ticks.h"

namespace nearglow {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels_of(const std::vector<Tick>& ticks) {
  std::vector<std::string> labels(ticks.size());
  std::ranges::transform(ticks, labels.begin(), &Tick::label);
  return labels;
}

TEST(Ticks, AreRoundAndHaveJustTheDigitsThatTellThemApart) {
  EXPECT_THAT(labels_of(linear_ticks({-0.11, 0.31}, 5)), ElementsAre("-0.1", "0.0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(labels_of(linear_ticks({5123456.01, 5123456.07}, 4)),
              ElementsAre("5123456.02", "5123456.04", "5123456.06"));
  EXPECT_THAT(labels_of(linear_ticks({0, 1.1e-9}, 3)), ElementsAre("0", "5e-10", "1e-09"));
  EXPECT_THAT(labels_of(logarithmic_ticks({0.5, 2000}, 5)), ElementsAre("1", "10", "100", "1000"));
}

std::vector<std::string> labels_between(std::string_view from, std::string_view to,
                                        const TimeType& type = {}) {
  const auto ticks_at = [&](std::string_view text) {
    return type.unit.ticks_at(parse_time(text).value().instant).rounded;
  };
  return labels_of(time_ticks({ticks_at(from), ticks_at(to)}, type, 4));
}

TEST(Ticks, OfTimesFallOnTheCalendarsOwnSteps) {
  EXPECT_THAT(labels_between("1987-03-01", "2024-01-01"), ElementsAre("1990", "2000", "2010", "2020"));
  EXPECT_THAT(labels_between("2023-11-15", "2024-08-01"), ElementsAre("2024-01", "2024-04", "2024-07"));
  EXPECT_THAT(labels_between("2024-02-20", "2024-03-12"),
              ElementsAre("2024-02-26", "2024-03-04", "2024-03-11"));
  EXPECT_THAT(labels_between("2024-02-29T11:00", "2024-03-01T07:00", {.unit = {.per = 1'000'000'000}}),
              ElementsAre("2024-02-29 12:00", "18:00", "2024-03-01 00:00", "06:00"));
  EXPECT_THAT(labels_between("1969-12-31T23:59:59.7", "1970-01-01T00:00:00.3"),
              ElementsAre("1969-12-31 23:59:59.8", "1970-01-01 00:00:00", "00:00:00.2"));
  EXPECT_THAT(labels_between("08:10:00", "09:50:00", {TimeType::Kind::time_of_day}),
              ElementsAre("08:30", "09:00", "09:30"));
  EXPECT_THAT(labels_between("2024-02-28T20:00", "2024-02-29T02:00", {TimeType::Kind::date}),
              ElementsAre("2024-02-29"));
}

TEST(Ticks, AnyRangeGivesFewThatRiseAndSayTheirValue) {
  for (const double low : {0.0, -3.0, 1.7e9, -1e-200, 1e300, -1.7e308}) {
    for (const double length : {0.0, 1e-320, 1e-12, 0.7, 3e5, 1e290, 1.7e308}) {
      const std::vector<Tick> ticks = linear_ticks({low, low + length}, 10);
      EXPECT_LE(ticks.size(), 11U);
      for (std::size_t i = 0; i < ticks.size(); ++i) {
        EXPECT_DOUBLE_EQ(std::stod(ticks[i].label), ticks[i].value);
        EXPECT_TRUE(i == 0 || ticks[i].value > ticks[i - 1].value);
      }
    }
  }
}

}  // namespace

}  // namespace nearglow
