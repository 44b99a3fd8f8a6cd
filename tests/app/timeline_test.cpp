// A trajectory in the real window, as a new user would play it.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "tests/app/desktop.h"
#include "tests/support/dumps.h"

namespace nearglow {
namespace {

class Trajectories : public Desktop {
 protected:
  glm::dvec2 hovered_px() const {
    const nlohmann::json px = last_event("hover").at("position_px");
    return {px.at(0).get<double>(), px.at(1).get<double>()};
  }

  void wait_for_frame(int number) const {
    ASSERT_TRUE(eventually([&] { return last_event("frame")["frame"] == number; })) << last_event("frame");
  }

  /// The file has six frames, and no ids.
  void play_pin_and_follow(const std::string& path) {
    open({path, "--size", "1200x800", "--no-loop"});
    const nlohmann::json row = next_event("pin", [&] { click({300, 250}); })["row"];
    const nlohmann::json start = wait_for_hover(row)["position"];
    click_on("Follow");
    click_on("Trail");
    ASSERT_TRUE(falls_asleep());

    // Whatever else is near the middle, the followed atom is on it.
    move_mouse(middle_px());
    wait_for_hover(row);
    const glm::dvec2 first_px = hovered_px();
    EXPECT_LT(glm::distance(first_px, glm::dvec2(middle_px())), 2);
    press("space");
    wait_for_frame(5);
    ASSERT_TRUE(falls_asleep());
    EXPECT_EQ(last_event("frame")["pins"], nlohmann::json::array({row}));
    EXPECT_NE(wait_for_hover(row)["position"], start);
    EXPECT_LT(glm::distance(hovered_px(), first_px), 0.01);
  }

  static glm::ivec2 middle_px() { return {357, 371}; }
};

TEST_F(Trajectories, AnAtomOfSaltIsPinnedAndFollowed) {
  const char* formats = std::getenv("NEARGLOW_TEST_FORMATS");
  const std::string path = std::string(formats != nullptr ? formats : "") + "/nacl_scaled.lammpstrj";
  if (!std::filesystem::exists(path))
    GTEST_SKIP() << "it needs nacl_scaled.lammpstrj in the folder NEARGLOW_TEST_FORMATS";
  play_pin_and_follow(std::filesystem::absolute(path));
}

TEST_F(Trajectories, AnAtomOfALatticeIsPinnedAndFollowed) {
  std::string text;
  for (int frame = 0; frame < 6; ++frame) {
    std::vector<std::string> atoms(27);
    for (int atom = 0; atom < 27; ++atom) {
      atoms[atom] =
          fmt::format("0.{}{} 0.{} 0.{}", 1 + atom % 3 * 3, frame, 1 + atom / 3 % 3 * 3, 1 + atom / 9 * 3);
    }
    text += dump_frame(frame, "xs ys zs", atoms);
  }
  play_pin_and_follow(folder.write("lattice.lammpstrj", text));
}

TEST_F(Trajectories, ASetOfFilesBecomesFramesAtAClick) {
  open({folder.write("10.csv", "x,y\n0,0\n"), folder.write("9.csv", "x,y\n0,0\n1,1\n")});
  click_on("Show the files as frames");
  wait_for_frame(0);
  EXPECT_EQ(last_event("frame")["rows"], 2);
}

TEST_F(Trajectories, KeysAndTheTimelineStepScrubAndPlay) {
  open({folder.write("run.lammpstrj", drifting_atoms({{1, 2}, {}, {2, 1, 3}, {1}, {4, 1}})), "--size",
        "1200x800"});
  press("Right");
  wait_for_frame(1);
  EXPECT_EQ(last_event("frame")["rows"], 0);
  click_on("<");
  wait_for_frame(0);
  press("Left");
  wait_for_frame(4);
  click_on("Frame");
  wait_for_frame(2);
  EXPECT_EQ(last_event("frame")["frames"], 5);
  EXPECT_TRUE(falls_asleep());
  click_on("Loop");
  click_on("Play");
  wait_for_frame(4);
  EXPECT_TRUE(falls_asleep());
}

}  // namespace
}  // namespace nearglow
