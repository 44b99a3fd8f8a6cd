#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "tests/app/desktop.h"

namespace nearglow {
namespace {

using nlohmann::json;

/// Row 0 is the centre, and rows 1 to 4 are the top left, top right, bottom left and bottom right corners.
constexpr const char* five_points = "x,y\n0,0\n-1,1\n1,1\n-1,-1\n1,-1\n";

constexpr int lit = 700;

glm::dvec2 pair_in(const json& event, const char* name) {
  return {event.at(name).at(0).get<double>(), event.at(name).at(1).get<double>()};
}

class InWindow : public Desktop {
 protected:
  void open_five(const std::string& size = "900x600") {
    open({folder.write("five.csv", five_points), "--size", size, "--no-axes", "--no-tooltip"});
  }

  /// Where the five points are, by the pixels alone: the box around whatever is bright left of `right_px`.
  std::array<glm::ivec2, 5> find_points(int right_px) const {
    const Image image = screenshot();
    glm::ivec2 low(image.size);
    glm::ivec2 high(0);
    for (int y = 0; y < image.size.y; ++y) {
      for (int x = 0; x < right_px; ++x) {
        if (brightness(image, {x, y}) < 150) continue;
        low = glm::min(low, {x, y});
        high = glm::max(high, {x, y});
      }
    }
    // The corners' centres lie one radius inside the box.
    int radius = 0;
    while (brightness(image, (low + high) / 2 + glm::ivec2(radius + 1, 0)) >= 150) {
      ++radius;
    }
    low += radius;
    high -= radius;
    return {{(low + high) / 2, low, {high.x, low.y}, {low.x, high.y}, high}};
  }

  /// Points just to either side of the line halfway between the centre and each corner.
  void expect_exact_picks(int right_px) {
    xdotool({"mousemove", "1919", "1079"});
    ASSERT_TRUE(falls_asleep());
    const std::array<glm::ivec2, 5> points = find_points(right_px);
    for (int corner = 1; corner <= 4; ++corner) {
      const glm::ivec2 halfway = (points[0] + points[corner]) / 2;
      const glm::ivec2 outwards = 2 * glm::sign(points[corner] - points[0]);
      move_mouse(halfway + outwards);
      EXPECT_LT(
          glm::distance(pair_in(wait_for_hover(corner), "position_px"), glm::dvec2(points[corner]) + 0.5),
          1.5);
      move_mouse(halfway - outwards);
      EXPECT_LT(glm::length(pair_in(wait_for_hover(0), "cursor")), std::sqrt(0.5));
    }
  }
};

TEST_F(InWindow, TheNearestPointBrightensAndThenFadesWhileTheMouseIsStill) {
  open_five();
  const std::array<glm::ivec2, 5> points = find_points(580);
  const int resting = brightness(screenshot(), points[1]);
  ASSERT_LT(resting, 400);

  move_mouse(points[1] + glm::ivec2(60, 40));
  wait_for_hover(1);
  EXPECT_TRUE(eventually([&] { return brightness(screenshot(), points[1]) > lit; }));
  for (const int other : {0, 2, 3, 4}) {
    EXPECT_EQ(brightness(screenshot(), points[other]), resting);
  }

  move_mouse(points[4] - glm::ivec2(60, 40));
  std::vector<int> fade;
  EXPECT_TRUE(eventually([&] { return fade.emplace_back(brightness(screenshot(), points[1])) == resting; }));
  EXPECT_TRUE(std::is_sorted(fade.rbegin(), fade.rend()));
  EXPECT_THAT(fade, testing::Contains(testing::AllOf(testing::Gt(resting), testing::Lt(lit))));
  EXPECT_GT(brightness(screenshot(), points[4]), lit);
}

TEST_F(InWindow, ThePickIsExactAtEveryDisplayScale) {
  for (const double scale : {1.0, 1.5, 2.0}) {
    set_display_scale(scale);
    open_five("1500x900");
    expect_exact_picks(1500 - static_cast<int>(310 * scale));
  }
}

TEST_F(InWindow, ThePickIsExactAfterAResize) {
  open_five();
  xdotool({"windowsize", "--sync", "WINDOW", "1300", "420"});
  expect_exact_picks(990);
}

TEST_F(InWindow, ThePickIsExactAfterMinimising) {
  if (!server || !is_installed("openbox")) GTEST_SKIP() << "minimising needs the window manager openbox";
  const std::string started = folder.path("started");
  const Process manager(
      {"DISPLAY=" + display, "XDG_CACHE_HOME=" + folder.path(), "openbox", "--startup", "touch " + started});
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(started); }));
  open_five();
  move_mouse({20, 20});
  wait_for_hover(1);
  xdotool({"windowminimize", "--sync", "WINDOW"});
  wait_for_hover(nullptr);
  xdotool({"windowactivate", "--sync", "WINDOW"});
  wait_for_hover(1);
  expect_exact_picks(580);
}

TEST_F(InWindow, EdgePixelsPickAndThoseBeyondThemDoNot) {
  open_five();
  xdotool({"windowmove", "--sync", "WINDOW", "50", "50"});
  const std::vector<std::tuple<glm::ivec2, glm::ivec2, int>> edges{
      {{0, 0}, {-1, 0}, 1}, {{899, 0}, {0, -1}, 2}, {{0, 599}, {0, 1}, 3}, {{899, 599}, {1, 0}, 4}};
  for (const auto& [px, outwards, row] : edges) {
    move_mouse(px);
    EXPECT_EQ(pair_in(wait_for_hover(row), "cursor_px"), glm::dvec2(px) + 0.5);
    move_mouse(px + outwards);
    wait_for_hover(nullptr);
  }
}

TEST_F(InWindow, ACursorThatStartsInsidePicksWithoutMoving) {
  xdotool({"mousemove", "30", "560"});
  open_five();
  EXPECT_EQ(pair_in(wait_for_hover(3), "cursor_px"), glm::dvec2(30.5, 560.5));
}

TEST_F(InWindow, OverThePanelThereIsNoCursor) {
  open_five();
  move_mouse({570, 30});
  wait_for_hover(2);
  move_mouse({750, 30});
  wait_for_hover(nullptr);
  press("h");
  EXPECT_EQ(pair_in(wait_for_hover(2), "cursor_px"), glm::dvec2(750.5, 30.5));
}

TEST_F(InWindow, DraggingPansTheWheelZoomsAboutTheCursorAndAKeyFits) {
  open_five();
  const auto place_of = [&](int row, glm::ivec2 near_px) {
    xdotool({"mousemove", "1919", "1079"});
    wait_for_hover(nullptr);
    move_mouse(near_px);
    return pair_in(wait_for_hover(row), "position_px");
  };
  const glm::dvec2 centre = place_of(0, {290, 300});

  drag({200, 200}, {240, 170});
  const glm::dvec2 panned = place_of(0, {330, 270});
  EXPECT_LT(glm::distance(panned, centre + glm::dvec2(40, -30)), 1e-6);

  move_mouse({300, 250});
  xdotool({"click", "--repeat", "2", "4"});
  const glm::dvec2 about(300.5, 250.5);
  EXPECT_LT(glm::distance(place_of(0, {330, 270}), about + (panned - about) * 1.25 * 1.25), 1e-6);

  press("f");
  EXPECT_EQ(place_of(0, {290, 300}), centre);
}

TEST_F(InWindow, MovingPointsTakeOverUnderAStillMouseAndAPausedWindowSleeps) {
  open({"--size", "900x600"});
  move_mouse({400, 350});
  ASSERT_TRUE(eventually([&] { return !last_event("hover").is_null(); }));
  const json first = last_event("hover");
  EXPECT_TRUE(eventually([&] { return last_event("hover").at("row") != first.at("row"); }));
  EXPECT_EQ(last_event("hover").at("cursor"), first.at("cursor"));

  press("space");
  EXPECT_TRUE(falls_asleep());
  press("q");
  EXPECT_EQ(program->finish().status, 0);
  program.reset();
}

TEST_F(InWindow, ATypedCountTakesEffectAndOneTooBigLeavesThePoints) {
  open({"--size", "900x700"});
  const auto type_count = [&](const std::string& count) {
    click_on("Type a count");
    xdotool({"windowfocus", "WINDOW", "type", count});
    press("Return");
  };
  type_count("0.001k");
  move_mouse({100, 100});
  wait_for_hover(0);

  type_count("2.5T");
  EXPECT_TRUE(eventually([&] { return program->err().find("would take 20 TB") != std::string::npos; }));
  wait_for_hover(nullptr);
  move_mouse({100, 100});
  wait_for_hover(0);
}

}  // namespace
}  // namespace nearglow
