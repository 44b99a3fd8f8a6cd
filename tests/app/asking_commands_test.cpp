// Filters, colours and exports on the command line.
#include <gmock/gmock.h>

#include <csignal>

#include "app/render/image.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class AskingCommands : public testing::Test {
 protected:
  Image render(std::vector<std::string> flags, const std::string& file = "") const {
    flags.insert(flags.begin(),
                 {"render", file.empty() ? towns : file, "-o", folder.path("out.png"), "--size", "640x400"});
    const Outcome outcome = run_nearglow(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return decode_png(read_file(folder.path("out.png")));
  }

  static int bright_pixels(const Image& image, glm::ivec2 from, glm::ivec2 to) {
    int count = 0;
    for (int y = from.y; y < to.y; ++y) {
      for (int x = from.x; x < to.x; ++x) {
        count += image.at({x, y}).b > 100 ? 1 : 0;
      }
    }
    return count;
  }

  /// Exports five million rows over a file that is there already, from within a shell's line.
  Outcome export_within(const std::string& line) const {
    folder.write("old.csv", "precious");
    return Process({"-C", folder.path(), "bash", "-c", line, "bash", nearglow_program(), "export",
                    "--backend", "cpu", "--count", "5M", "-o", "old.csv"})
        .finish();
  }

  std::ptrdiff_t files() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  ScratchFolder folder;
  const std::string towns =
      folder.write("towns.csv", "name,state,x,y\nAlbany,NY,0,0\n=Erie,PA,4,0\nTroy,NY,4,3\nNowhere,NY,,\n");
};

TEST_F(AskingCommands, QueryNeverAnswersWithAFilteredRow) {
  const Outcome outcome =
      run_nearglow({"query", towns, "--at", "4,0", "--k", "3", "--where", R"(state == "NY")"});
  EXPECT_THAT(outcome.out, AllOf(testing::StartsWith("query 0: row 2 at distance 3\n"),
                                 HasSubstr("row 0 at distance 4\n"), testing::Not(HasSubstr("Erie"))));
  EXPECT_EQ(run_nearglow({"query", towns, "--at", "4,0", "--where", "x > 9"}).out, "query 0: none\n");
}

TEST_F(AskingCommands, AMistakeIsUnderlinedAndIsBadUsage) {
  const Outcome outcome =
      run_nearglow({"export", towns, "-o", "-", "--where", R"(name == "東é" and stat == "NY")"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              testing::EndsWith("  name == \"東é\" and stat == \"NY\"\n                    ^^^^\n"));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(AskingCommands, ExportWritesWhatTheFilterAndThePolygonLeave) {
  const auto exported = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"export", towns, "-o", "-"});
    return run_nearglow(flags).out;
  };
  const std::string header = "row,name,state,x,y\n";
  EXPECT_EQ(exported({"--where", R"(state == "NY")"}),
            header + "0,Albany,NY,0,0\n2,Troy,NY,4,3\n3,Nowhere,NY,,\n");
  EXPECT_EQ(exported({"--polygon", "-1,-1 5, -1;5,0.5"}), header + "1,'=Erie,PA,4,0\n");
  EXPECT_EQ(exported({"--polygon", "0,0 4,0 4,3", "--where", "x > 1 and y < 1", "--verbatim"}),
            header + "1,=Erie,PA,4,0\n");
  EXPECT_EQ(exported({"--where", "x > 9"}), header);
  EXPECT_EQ(run_nearglow({"export", towns, "-o", "-", "--polygon", "0,0 1,1"}).status, 2);
}

TEST_F(AskingCommands, ExportNeverOverwritesItsSourceUnderAnyName) {
  const std::string before = read_file(towns);
  std::filesystem::create_symlink(towns, folder.path("soft.csv"));
  std::filesystem::create_hard_link(towns, folder.path("hard.csv"));
  for (const char* name : {"towns.csv", "./towns.csv", "soft.csv", "hard.csv"}) {
    const Outcome outcome = run_nearglow({"export", towns, "-o", folder.path(name)});
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(name), HasSubstr("source")));
  }
  EXPECT_EQ(read_file(towns), before);
}

TEST_F(AskingCommands, AWriteThatRunsOutOfRoomLosesNothing) {
  const Outcome outcome = export_within(R"(ulimit -f 64; exec "$@")");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("old.csv"), HasSubstr("too large")));
  EXPECT_EQ(read_file(folder.path("old.csv")), "precious");
  EXPECT_EQ(files(), 2);
}

TEST_F(AskingCommands, AnInterruptedOrKilledExportLosesNothingAndLeavesNothing) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    const Outcome outcome = export_within(
        R"("$@" & until grep -qE 'wchar: [0-9]{6}' /proc/$!/io || ! kill -0 $!; do :; done; kill -)" +
        std::to_string(signal) + " $!; wait $!");
    EXPECT_EQ(outcome.status, 128 + signal);
    EXPECT_EQ(read_file(folder.path("old.csv")), "precious");
    EXPECT_EQ(files(), 2);
  }
}

TEST_F(AskingCommands, APictureHasAxesAndALegendUnlessToldOtherwise) {
  const Image plain = render({"--no-axes", "--bounds=-9,-9,9,9"});
  const Image full = render({"--color", "state", "--bounds=-9,-9,9,9"});
  for (const auto& [from, to] :
       {std::pair(glm::ivec2(0, 0), glm::ivec2(70, 400)), {{0, 360}, {640, 400}}, {{460, 0}, {640, 100}}}) {
    EXPECT_EQ(bright_pixels(plain, from, to), 0);
    EXPECT_GT(bright_pixels(full, from, to), 50);
  }
}

TEST_F(AskingCommands, ATooltipShowsEachScriptAndNoFormat) {
  const auto tooltip = [&](const std::string& name) {
    return render({"--label", "name", "--cursor", "300,200"},
                  folder.write("one.csv", "x,y,name\n0,0," + name + "\n"))
        .pixels;
  };
  // Characters that no font has would all be drawn alike.
  for (const auto& [one, other] :
       {std::pair("é", "ő"), {"λ", "Ω"}, {"ж", "Я"}, {"ạ", "ế"}, {"a##b", "a##c"}, {"%d", "%i"}}) {
    EXPECT_NE(tooltip(one), tooltip(other)) << one;
  }
  if (Process({"fc-list", ":charset=6771 4eac"}).finish().out.empty())
    GTEST_SKIP() << "the system has no CJK font";
  EXPECT_NE(tooltip("東"), tooltip("京"));
}

TEST_F(AskingCommands, APictureMayBe8K) {
  const Outcome outcome =
      run_nearglow({"render", towns, "--color", "x", "--size", "7680x4320", "-o", folder.path("big.png")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Image image = decode_png(read_file(folder.path("big.png")));
  EXPECT_EQ(image.size, glm::ivec2(7680, 4320));
  EXPECT_GT(bright_pixels(image, {6900, 100}, {7600, 400}), 500);
}

TEST_F(AskingCommands, WhatAFileLacksIsNamed) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--color", "height"}, "no column \"height\""},
      {{"--label", "name,city"}, "no column \"city\""},
      {{"--color", "state", "--hide", "TX"}, "NY, PA"},
      {{"--pin", "4"}, "no row 4"},
      {{"--pin", "3"}, "no position"},
      {{"--camera", "0,0,0,1,0,0"}, "is 2D"}};
  for (auto [flags, words] : cases) {
    flags.insert(flags.begin(), {"render", towns, "-o", folder.path("out.png")});
    const Outcome outcome = run_nearglow(flags);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("towns.csv"), HasSubstr(words)));
  }
  EXPECT_THAT(run_nearglow({"render", towns, "-o", folder.path("out.jpg")}).err,
              HasSubstr("must end in .png"));
  EXPECT_EQ(files(), 1);
}

}  // namespace

}  // namespace nearglow
