#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/desktop.h"
#include "tests/app/offscreen_frames.h"

namespace nearglow {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class EveryScene : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(EveryScene, WorksWithEveryCommandAndDescribesItsPoints) {
  const auto [name, column] = GetParam();
  const ScratchFolder folder;
  const auto run = [name = name](std::vector<std::string> command) {
    command.insert(command.end(), {"--scene", name, "--count", "500", "--time", "2"});
    const Outcome outcome = run_nearglow(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  const json info = json::parse(run({"info", "--json"}));
  EXPECT_EQ(info.at("points"), 500);
  EXPECT_EQ(info.at("columns").back(), column);

  const std::string place = info.at("dimensions") == 2 ? "0.3,0.2" : "0.3,0.2,0";
  const json hit = json::parse(run({"query", "--json", "--at", place}));
  run({"export", "-o", folder.path("all.ply")});
  const json again =
      json::parse(run_nearglow({"query", folder.path("all.ply"), "--json", "--at", place}).out);
  EXPECT_EQ(again.at("row"), hit.at("row"));
  EXPECT_EQ(again.at("position"), hit.at("position"));
  const auto text_of = [](const json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  EXPECT_EQ(text_of(again.at("fields").at(column)), text_of(hit.at("fields").at(column)));

  run({"render", "-o", folder.path("one.png"), "--size", "200x200"});
  const Image image = decode_png(read_file(folder.path("one.png")));
  EXPECT_GT(std::ranges::count_if(image.pixels, [](Image::Pixel pixel) { return pixel.b > 60; }), 300);
}

INSTANTIATE_TEST_SUITE_P(Scenes, EveryScene,
                         testing::Values(std::pair("flame", "transform"), std::pair("primes", "prime"),
                                         std::pair("permutations", "order"), std::pair("galaxy", "part")),
                         [](const auto& test) { return test.param.first; });

TEST(SceneFlags, AFilterFindsTheMillionthPrime) {
  EXPECT_THAT(
      run_nearglow({"export", "--scene", "primes", "--count", "1M", "--where", "prime > 15485860", "-o", "-"})
          .out,
      testing::MatchesRegex("row,x,y,prime\n999999,[^,]*,[^,]*,15485863\n"));
}

TEST(SceneFlags, AFlameOfOnesOwnIsReadOrRefusedWithTheCause) {
  const std::vector<std::string> own{"export",
                                     "-o",
                                     "-",
                                     "--scene",
                                     "flame",
                                     "--count",
                                     "1",
                                     "--transform",
                                     "0,0,1,0,0,0",
                                     "--transform",
                                     "0,0,0,0,0,2,spherical=3",
                                     "--weights"};
  const auto with_weights = [&](const char* weights) {
    std::vector<std::string> command = own;
    command.emplace_back(weights);
    return run_nearglow(command);
  };
  EXPECT_EQ(with_weights("1,0/1,0").out, "row,x,y,transform\n0,1,0,1\n");
  EXPECT_EQ(with_weights("0,1/0,1").out, "row,x,y,transform\n0,0,1.5,2\n");
  EXPECT_THAT(with_weights("1,1").err, HasSubstr("2 rows of 2"));
  EXPECT_THAT(run_nearglow({"info", "--scene", "flame", "--transform", "1,0,0,0,1,0,twirl=1"}).err,
              HasSubstr("swirl"));
  EXPECT_EQ(run_nearglow({"info", "--scene", "primes", "--weights", "1"}).status, 2);
}

using StillScene = OffscreenFrames;

TEST_P(StillScene, RestsAndGetsItsColoursBackAfterASelection) {
  for (const char* name : {"primes", "permutations"}) {
    show(source_of(SceneChoice{name, 40'000}), {.form = Form::splats}, {.interactive = true});
    const auto at_rest = [&] {
      Image image = frame();
      while (workspace->is_animating()) {
        image = frame();
      }
      return image.pixels;
    };
    const std::vector<Image::Pixel> before = at_rest();
    workspace->change_rows(
        [](RowState& rows) { rows.selection.change(RowSet::all_of(40'000), Combine::replace); });
    EXPECT_TRUE(at_rest() != before);
    workspace->change_rows([](RowState& rows) { rows.selection.clear(); });
    EXPECT_TRUE(at_rest() == before);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, StillScene, testing::ValuesIn(default_engines()), EngineTest::case_name);

using ScenePanel = Desktop;

TEST_F(ScenePanel, ChoosesAFlameAndEditsItsWeightsWhileItRuns) {
  if (!is_installed("xclip")) GTEST_SKIP() << "xclip is not installed";
  open({"--size", "1100x820", "--count", "2000"});
  click_on("Kind");
  click_on("flame");
  const auto copied = [&] {
    move_mouse({300, 300});
    press("y");
    return clipboard();
  };
  ASSERT_TRUE(eventually([&] { return copied().starts_with("nearglow --scene flame --count 2000 "); }))
      << clipboard();
  EXPECT_THAT(clipboard(), testing::Not(HasSubstr("--weights 0,")));

  // The first weight, to its left end.
  move_mouse(control_px("weights1"));
  xdotool({"sleep", "0.3", "mousedown", "1", "sleep", "0.3", "mousemove_relative", "--", "-400", "0", "sleep",
           "0.5", "mouseup", "1"});
  EXPECT_TRUE(eventually([&] { return copied().find("--weights 0,") != std::string::npos; })) << clipboard();
  EXPECT_THAT(clipboard(), testing::Not(HasSubstr("--paused")));
}

}  // namespace

}  // namespace nearglow
