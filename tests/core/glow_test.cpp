#include "core/glow.h"

#include <gmock/gmock.h>

namespace nearglow {
namespace {

using testing::ElementsAre;

auto light(Row row, float strength) {
  return testing::FieldsAre(row, testing::_, testing::FloatEq(strength));
}

TEST(Glow, TheLastWinnerFadesLinearlyByTimeNotByFrames) {
  for (const int frames : {1, 50}) {
    Glow glow;
    glow.update(7, 0, 2);
    glow.update(8, 1, 2);
    for (int frame = 1; frame <= frames; ++frame) {
      glow.update(8, 1 + 0.5 * frame / frames, 2);
    }
    EXPECT_THAT(glow.lights(), ElementsAre(light(7, 0.75F), light(8, 1)));
  }
}

TEST(Glow, AWinnerStartsToFadeWhenItLosesHoweverLongTheViewerSlept) {
  Glow glow;
  glow.update(7, 0, 1);
  EXPECT_FALSE(glow.is_fading());
  glow.update(std::nullopt, 100, 1);
  EXPECT_THAT(glow.lights(), ElementsAre(light(7, 1)));
  EXPECT_TRUE(glow.is_fading());
  glow.update(std::nullopt, 101, 1);
  EXPECT_THAT(glow.lights(), ElementsAre());
  EXPECT_FALSE(glow.is_fading());
}

TEST(Glow, ARowThatWinsAgainIsListedOnce) {
  Glow glow;
  glow.update(7, 0, 1);
  glow.update(8, 0.25, 1);
  glow.update(7, 0.5, 1);
  EXPECT_THAT(glow.lights(), ElementsAre(light(8, 1), light(7, 1)));
}

TEST(Glow, WithNoFadeTimeOnlyTheWinnerIsLit) {
  Glow glow;
  glow.update(7, 0, 0);
  glow.update(8, 0, 0);
  EXPECT_THAT(glow.lights(), ElementsAre(light(8, 1)));
}

}  // namespace
}  // namespace nearglow
