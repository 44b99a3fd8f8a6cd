// Files in the window: dropped, chosen, slow and bad.

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "tests/app/desktop.h"

namespace nearglow {
namespace {

class Opening : public Desktop {
 protected:
  bool opens(const std::string& path) const {
    return eventually(
        [&] { return !last_event("open").is_null() && last_event("open").at("source") == path; });
  }

  /// A file whose reader waits until something is written to it.
  std::string slow_file() const {
    EXPECT_EQ(mkfifo(folder.path("slow.csv").c_str(), 0600), 0);
    return folder.path("slow.csv");
  }

  const std::string pair = folder.write("pair.csv", "x,y\n0,0\n1,0\n");
};

TEST_F(Opening, ADroppedFileReplacesThePointsAndABadOneDoesNot) {
  open({"--size", "900x600"});
  drop(pair);
  ASSERT_TRUE(opens(pair));

  drop(folder.write("words.csv", "name,town\na,b\n"));
  EXPECT_TRUE(eventually([&] { return program->err().find("words.csv: ") != std::string::npos; }));
  std::filesystem::remove(pair);
  move_mouse({500, 500});
  EXPECT_EQ(wait_for_hover(1).at("position"), nlohmann::json({1, 0}));
}

TEST_F(Opening, TheOpenButtonLeadsToAFileByClickOrByName) {
  const std::string other = folder.write("other.csv", "x,y,z\n1,2,3\n");
  open({pair, "--size", "900x600"});
  click_on("Open");
  click_on("other.csv");
  EXPECT_TRUE(opens(other));

  press("o");
  xdotool({"type", "pair.csv"});
  press("Return");
  EXPECT_TRUE(opens(pair));
}

TEST_F(Opening, TheWindowKeepsWorkingDuringALoadWhichCanBeCancelled) {
  open({pair, "--size", "900x600"});
  drop(slow_file());
  move_mouse({500, 500});
  wait_for_hover(1);
  click_on("Cancel");
  EXPECT_TRUE(falls_asleep());
  move_mouse({20, 500});
  wait_for_hover(0);
}

TEST_F(Opening, ASlowFirstFileGetsItsWindowAtOnceAndIsReadyOnlyWhenItIsIn) {
  const std::string path = slow_file();
  launch({path});
  EXPECT_EQ(program->out(), "");
  std::ofstream(path) << "x,y\n0,0\n1,0\n2,0\n";
  ASSERT_TRUE(eventually([&] { return !last_event("ready").is_null(); }));
  EXPECT_EQ(last_event("ready").at("rows"), 3);
}

TEST_F(Opening, AFirstFileThatTurnsOutBadEndsTheProgram) {
  const std::string path = slow_file();
  launch({path});
  std::ofstream(path) << "name,town\na,b\n";
  const Outcome outcome = program->finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::HasSubstr("slow.csv: "));
}

TEST_F(Opening, ADoubleClickIn3DCentresItsPointAndADragOrbitsIt) {
  open({folder.write("three.csv", "x,y,z\n-5,0,0\n5,0,0\n0,4,3\n"), "--size", "900x600", "--view", "front",
        "--no-legend"});
  const auto place_of = [&](int row, glm::ivec2 near_px) {
    xdotool({"mousemove", "1919", "1079"});
    wait_for_hover(nullptr);
    move_mouse(near_px);
    return wait_for_hover(row).at("position_px").get<std::vector<double>>();
  };
  place_of(1, {560, 380});
  xdotool({"click", "--repeat", "2", "--delay", "30", "1"});
  drag({100, 100}, {160, 140});
  EXPECT_THAT(place_of(1, {300, 310}), testing::Pointwise(testing::DoubleNear(1e-6), {292.0, 300.0}));
}

}  // namespace
}  // namespace nearglow
