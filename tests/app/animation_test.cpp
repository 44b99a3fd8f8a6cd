// Trajectories and animations, from a script.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/render/image.h"
#include "tests/support/dumps.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Animating : public testing::Test {
 protected:
  Outcome render(std::vector<std::string> arguments, const std::string& name) const {
    arguments.insert(arguments.begin(), "render");
    arguments.insert(arguments.end(), {"--size", "161x121", "-o", out.path(name)});
    return run_nearglow(arguments);
  }

  std::vector<std::string> written() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(out.path())) {
      names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  bool are_alike(const std::string& one, const std::string& other) const {
    return decode_png(read_file(out.path(one))).pixels == decode_png(read_file(out.path(other))).pixels;
  }

  ScratchFolder folder;
  ScratchFolder out;
  const std::string dump = folder.write("run.lammpstrj", drifting_atoms({{1, 2, 3}, {3, 2, 1}, {}, {2, 4}}));
};

TEST_F(Animating, EveryCommandTakesAFrame) {
  EXPECT_EQ(nlohmann::json::parse(run_nearglow({"info", dump, "--json"}).out)["frames"], 4);
  EXPECT_EQ(run_nearglow({"export", dump, "--frame", "3", "-o", "-"}).out,
            "row,id,type,x,y,z,energy\n0,2,2,20,13,2,32\n1,4,2,40,13,4,34\n");
  EXPECT_EQ(nlohmann::json::parse(
                run_nearglow({"query", dump, "--frame", "1", "--at", "10,11,1", "--json"}).out)["row"],
            2);
  const Outcome beyond = render({dump, "--frame", "4"}, "none.png");
  EXPECT_EQ(beyond.status, 1);
  EXPECT_THAT(beyond.err, testing::AllOf(HasSubstr("run.lammpstrj"), HasSubstr("frame 4")));
}

TEST_F(Animating, ASessionsMarksGoAlongToAnotherFrame) {
  const std::string session = folder.path("run.nearglow");
  ASSERT_EQ(run_nearglow({"save", dump, "--annotate", "first:id == 1", "-o", session}).status, 0);
  EXPECT_THAT(
      run_nearglow({"export", session, "--frame", "1", "--where", "annotation == 'first'", "-o", "-"}).out,
      testing::EndsWith("annotation\n2,1,1,10,11,1,11,first\n"));
}

TEST_F(Animating, EachFrameIsANumberedPictureFromOneCamera) {
  const std::vector<std::string> flags{
      dump, "--camera", "20,11,2,90,30,20", "--color", "energy", "--color-range", "0,40"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.begin(), flags.begin(), flags.end());
    return more;
  };
  const Outcome outcome = render(with({"--animate"}), "f.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(written(), ElementsAre("f_0000.png", "f_0001.png", "f_0002.png", "f_0003.png"));
  EXPECT_FALSE(are_alike("f_0000.png", "f_0001.png"));
  EXPECT_FALSE(are_alike("f_0001.png", "f_0002.png"));
  ASSERT_EQ(render(with({"--animate", "--frame", "1", "--last-frame", "1"}), "g%02d.png").status, 0);
  ASSERT_EQ(render(with({"--frame", "1"}), "still.png").status, 0);
  EXPECT_TRUE(are_alike("g00.png", "still.png"));
}

TEST_F(Animating, TheViewAndTheColoursSuitAllFramesAndTheTitleNamesEach) {
  const std::string small = folder.write("1.csv", "x,y,v\n0,0,0.5\n1,1,0.7\n");
  const std::string large = folder.write("2.csv", "x,y,v\n-90,-90,0.1\n90,90,9.5\n");
  ASSERT_EQ(render({small, large, "--frames", "--color", "v", "--animate", "--title", "{frame}: {label}"},
                   "new/%d.png")
                .status,
            0);
  ASSERT_EQ(render({large, "--color", "v", "--title", "1: 2.csv"}, "still.png").status, 0);
  EXPECT_TRUE(are_alike("new/1.png", "still.png"));
}

TEST_F(Animating, AScenesPicturesAreThoseOfTheirTimes) {
  const Outcome outcome = render(
      {"--scene", "particles", "--count", "500", "--animate", "--time", "1", "--fps", "2", "--seconds", "1"},
      "%d.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(written(), ElementsAre("0.png", "1.png"));
  ASSERT_EQ(render({"--scene", "particles", "--count", "500", "--time", "1.5"}, "still.png").status, 0);
  EXPECT_TRUE(are_alike("1.png", "still.png"));
  EXPECT_FALSE(are_alike("0.png", "still.png"));
}

TEST_F(Animating, AStillCloudIsOrbitedAndAFlatOneRefused) {
  const std::string cloud = folder.write("cloud.csv", "x,y,z\n0,0,0\n1,0,0\n0,2,0\n0,0,3\n");
  ASSERT_EQ(render({cloud, "--animate", "--orbit", "720", "--fps", "4", "--seconds", "1"}, "%d.png").status,
            0);
  EXPECT_FALSE(are_alike("0.png", "1.png"));
  EXPECT_TRUE(are_alike("0.png", "2.png"));
  const Outcome flat = render({folder.write("flat.csv", "x,y\n0,0\n1,1\n"), "--animate"}, "flat.png");
  EXPECT_EQ(flat.status, 2);
  EXPECT_THAT(flat.err, HasSubstr("flat.csv is 2D"));
}

TEST_F(Animating, AVideoHasEveryFrame) {
  if (!is_installed("ffprobe")) GTEST_SKIP() << "it needs ffmpeg";
  for (const std::string name : {"-a b:c.mp4", "run.webm", "run.GIF"}) {
    const Outcome outcome = render({dump, "--animate", "--fps", "10"}, name);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(Process({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                       "stream=r_frame_rate,nb_read_frames", "-of", "csv=p=0", out.path(name)})
                  .finish()
                  .out,
              "10/1,4\n");
  }
}

TEST_F(Animating, AVideoThatFailsLeavesTheOldFile) {
  const std::string video = out.write("run.mp4", "old");
  const auto animate = [&] {
    return Process({"PATH=" + folder.path(), nearglow_program(), "render", dump, "--animate", "-o", video})
        .finish();
  };
  EXPECT_THAT(animate().err, HasSubstr("run.mp4: a video needs the program ffmpeg"));
  std::filesystem::permissions(folder.write("ffmpeg", "#!/bin/sh\nexit 1\n"),
                               std::filesystem::perms::owner_all);
  const Outcome failed = animate();
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("run.mp4: ffmpeg could not write it"));
  EXPECT_THAT(written(), ElementsAre("run.mp4"));
  EXPECT_EQ(read_file(video), "old");
}

}  // namespace
}  // namespace nearglow
