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
