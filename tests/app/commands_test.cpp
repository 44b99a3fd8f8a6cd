// The program as a script sees it: arguments in, status and output back.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/render/image.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::vector<json> json_lines(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  std::vector<json> lines;
  std::istringstream text(outcome.out);
  for (std::string line; std::getline(text, line);) {
    lines.push_back(json::parse(line));
  }
  return lines;
}

class Commands : public testing::Test {
 protected:
  ScratchFolder folder;
  const std::string towns = folder.write("towns.csv", "code,x,y,high\n007,0,0,5\n008,,1,6\n009,-3,4,7\n");
};

TEST_F(Commands, AnOpenGlLibraryThatDoesNotLoadIsAnError) {
  folder.write("libGL.so", "");
  folder.write("libGL.so.1", "");
  const Outcome outcome = Process({"LD_LIBRARY_PATH=" + folder.path(), nearglow_program(), "render", towns,
                                   "-o", folder.path("towns.png")})
                              .finish();
  if (outcome.status == 127) GTEST_SKIP() << "this build links to libGL";
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("OpenGL"));
}

TEST_F(Commands, DistanceToAddsColumnsForFiltersAndExports) {
  const std::string wells = folder.write("wells.csv", "y,x\n,1\n4,0\n0,1\n");
  EXPECT_EQ(run_nearglow({"export", towns, "--distance-to", wells, "-o", "-"}).out,
            "row,code,x,y,high,distance,nearest_row\n0,007,0,0,5,1,2\n1,008,,1,6,,\n2,009,-3,4,7,3,1\n");
  const std::string far = folder.path("far.ply");
  EXPECT_EQ(
      run_nearglow({"export", towns, "--distance-to", wells, "--where", "distance > 2", "-o", far}).status,
      0);
  const json hit =
      json_lines(run_nearglow({"query", far, "--distance-to", towns, "--at", "0,0", "--json"})).at(0);
  EXPECT_EQ(hit["fields"]["distance"], 3);
  EXPECT_EQ(hit["fields"]["source_distance"], 0);
  EXPECT_EQ(hit["fields"]["source_nearest_row"], 2);

  EXPECT_THAT(run_nearglow({"info", towns, "--distance-to", folder.write("3d.txt", "1 2 3\n")}).err,
              HasSubstr("3d.txt: its places are 3D"));
  EXPECT_EQ(run_nearglow({"export", towns, "--distance-to", wells, "-o", wells}).status, 2);
}

TEST_F(Commands, DistanceToSaysWhichColumnsItMeasuresAndTakesOthers) {
  const std::string now = folder.write("now.txt", "E:N:H\n0:0:13\n5:5:14\n");
  const std::string before = folder.write("before.txt", "h:e:n:far\n10:0:0:9000\n10:5:5:9000\n");
  const auto compare = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"export", now, "--separator", ":", "--distance-to", before, "-o", "-"});
    return run_nearglow(flags);
  };
  const std::string changes = "row,E,N,H,distance,nearest_row\n0,0,0,13,3,0\n1,5,5,14,4,1\n";
  EXPECT_THAT(compare({}).err, HasSubstr("measure from (E, N) to (e, n) in"));
  EXPECT_EQ(compare({"--x", "e", "--y", "n", "--z", "h"}).out, changes);
  EXPECT_EQ(compare({"--distance-from", "E,N,H", "--x", "E", "--y", "distance"}).out, changes);
  EXPECT_THAT(compare({"--distance-axes", "e,far"}).err, HasSubstr("far apart"));
  EXPECT_THAT(compare({"--distance-axes", "e,n,h"}).err, HasSubstr("(e, n, h) against (E, N)"));
}

TEST_F(Commands, ManyPlacesGetTheAnswersThatEachGetsAlone) {
  std::string places = "x,y\n0.5,0.5\n,1\n";
  for (int i = 0; i < 100; ++i) {
    places += std::to_string(i) + ",0\n";
  }
  const std::string many = folder.write("many.csv", places);
  const std::string two = folder.write("two.csv", places.substr(0, 15));
  for (const auto& [flag, value] : {std::pair("--k", "3"), {"--radius", "0.02"}}) {
    const auto answer = [&, asked = std::pair(flag, value)](const std::string& from) {
      return run_nearglow({"query", "--scene", "uniform", "--count", "20k", "--where", "x > 0.5", "--json",
                           asked.first, asked.second, "--from", from})
          .out;
    };
    EXPECT_THAT(answer(two), HasSubstr("fields\":{"));
    EXPECT_THAT(answer(many), testing::StartsWith(answer(two)));
  }
}

TEST_F(Commands, InfoDescribesAFile) {
  const json info = json_lines(run_nearglow({"info", towns, "--json"})).at(0);
  EXPECT_EQ(info["rows"], 3);
  EXPECT_EQ(info["points"], 2);
  EXPECT_EQ(info["dimensions"], 2);
  EXPECT_EQ(info["min"], json({-3, 0}));
  EXPECT_EQ(info["max"], json({0, 4}));
  EXPECT_EQ(info["columns"], json({"code", "x", "y", "high"}));
  EXPECT_THAT(run_nearglow({"info", towns}).out, HasSubstr("x, from -3 to 0"));
}

TEST_F(Commands, AFlagThatCannotApplyGetsANote) {
  const std::string cube = folder.write("cube.csv", "x,y,z,kind\n0,0,0,a\n1,1,1,b\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{towns, "--up=z"}, "--up has no effect"},
      {{towns, "--lighting", "2"}, "is 2D"},
      {{cube, "--aspect", "free"}, "is 3D"},
      {{cube, "--dim"}, "there is no --where"},
      {{cube, "--k", "3"}, "there is no --cursor"},
      {{cube, "--color", "kind", "--color-map", "ember"}, "the colours are categories"},
      {{"--scene", "primes", "--count", "9", "--seed", "2"}, "is not random"},
      {{"--scene", "primes", "--count", "9", "--time", "2"}, "does not move"},
      {{"--pin=0", "--pin=1", "--pin=2", "--pin=3", "--pin=4", "--pin=5", "--pin=6", "--pin=7", "--pin=8",
        "--pin=9"},
       "--pin 0 has no effect"}};
  const auto notes_for = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"render", "--size", "64x64", "-o", folder.path("out.png")});
    const Outcome outcome = run_nearglow(arguments);
    EXPECT_EQ(outcome.status, 0);
    return outcome.err;
  };
  for (const auto& [arguments, note] : cases) {
    EXPECT_THAT(notes_for(arguments), HasSubstr(note));
  }
  EXPECT_EQ(notes_for({cube, "--up", "z", "--where", "x > 0", "--dim", "--cursor", "9,9", "--k", "2"}), "");
  EXPECT_THAT(run_nearglow({"export", cube, "--verbatim", "-o", folder.path("out.ply")}).err,
              HasSubstr("--verbatim has no effect"));
}

TEST_F(Commands, APlaceMayBeATime) {
  const std::string log = folder.write("log.csv", "day,level\n2024-01-01,1\n2024-03-01,2\n2024-05-01,3\n");
  EXPECT_EQ(json_lines(run_nearglow({"query", log, "--at", "2024-02-20,0", "--json"})).at(0)["row"], 1);
  EXPECT_THAT(run_nearglow({"query", log, "--at", "0,2024-02-20"}).err, HasSubstr("is a time"));
  EXPECT_THAT(run_nearglow({"info", log}).out, HasSubstr("day, from 2024-01-01 to 2024-05-01"));
}

TEST_F(Commands, FlagsChooseTheAxes) {
  const json info =
      json_lines(run_nearglow({"info", towns, "--json", "--z", "x", "--x", "high", "--y", "y"})).at(0);
  EXPECT_EQ(info["axes"], json({"high", "y", "x"}));
  EXPECT_EQ(info["min"], json({5, 0, -3}));
}

TEST_F(Commands, QueryAnswersEachPlaceWithTheRecordAsTyped) {
  const std::vector<json> hits =
      json_lines(run_nearglow({"query", "--at", "-3,4.5", towns, "--at=0,1", "--json"}));
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(hits[0], json::parse(R"({"query": 0, "row": 2, "distance": 0.5, "position": [-3, 4],
                                     "fields": {"code": "009", "x": "-3", "y": "4", "high": "7"}})"));
  EXPECT_EQ(hits[1]["query"], 1);
  EXPECT_EQ(hits[1]["row"], 0);
}

TEST_F(Commands, PlacesFromAFileUseThePointsColumnsAndKeepTheirNumbers) {
  const std::string points = folder.write("points.csv", "a,b\n0,9\n9,0\n");
  const std::vector<json> hits = json_lines(
      run_nearglow({"query", points, "--x", "a", "--y", "b", "--from", "-", "--json"}, "b,a\n1,8\n,\n8,1\n"));
  ASSERT_EQ(hits.size(), 3U);
  EXPECT_EQ(hits[0]["row"], 1);
  EXPECT_EQ(hits[1]["row"], nullptr);
  EXPECT_EQ(hits[2]["row"], 0);
}

TEST_F(Commands, QueryListsTheKNearestAndThoseWithinARadius) {
  const std::string line = folder.write("line.csv", "x,y\n5,0\n1,0\n,\n-1,0\n3,0\n");
  const auto rows = [&](const char* flag, const char* value) {
    json found;
    for (const json& hit : json_lines(run_nearglow({"query", line, "--at=0,0", "--json", flag, value}))) {
      found.push_back(hit["row"]);
    }
    return found.dump();
  };
  EXPECT_EQ(rows("--k", "3"), "[1,3,4]");
  EXPECT_EQ(rows("--k", "99"), "[1,3,4,0]");
  EXPECT_EQ(rows("--radius", "3"), "[1,3,4]");
  EXPECT_EQ(rows("--radius", "0.5"), "[null]");
}

TEST_F(Commands, ManyPlacesGetTheAnswersThatEachWouldAlone) {
  std::string places = "x,y\n";
  for (int place = 0; place < 200; ++place) {
    places += std::to_string(place / 150.0) + ",0.5\n";
  }
  const std::vector<json> hits = json_lines(
      run_nearglow({"query", "--scene", "clusters", "--count", "4M", "--from", "-", "--json"}, places));
  ASSERT_EQ(hits.size(), 200U);
  json alone =
      json_lines(run_nearglow({"query", "--scene", "clusters", "--count", "4M", "--at=0.5,0.5", "--json"}))
          .at(0);
  alone["query"] = 75;
  EXPECT_EQ(hits[75], alone);
}

TEST_F(Commands, AScenesPointsLieInItsBoundsAndRepeat) {
  const std::vector<std::string> query{"query", "--count", "2.5k", "--time", "3", "--at", "9,0", "--json"};
  const json info = json_lines(run_nearglow({"info", "--count", "2.5k", "--time", "3", "--json"})).at(0);
  const json hit = json_lines(run_nearglow(query)).at(0);
  EXPECT_EQ(info["points"], 2500);
  EXPECT_LE(hit["position"][0], info["max"][0]);
  EXPECT_GT(hit["position"][0].get<double>(), info["max"][0].get<double>() - 0.05);
  EXPECT_EQ(json_lines(run_nearglow(query)).at(0), hit);
}

TEST_F(Commands, AFilesControlCharactersNeverReachTheTerminal) {
  const std::string path = folder.write("a\x1b[1m.csv", "x,y,\x1b[2J\n1,2,\xc2\x9b\x07\x7f\n");
  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"info", path},
                                             {"info", path, "--json"},
                                             {"query", path, "--at=0,0"},
                                             {"query", path, "--at=0,0", "--json"},
                                             {"info", path, "--x", "a", "--y", "b"}}) {
    const Outcome outcome = run_nearglow(command);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("[2J"));
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\x9b\x07\x7f"), std::string::npos);
  }
}

TEST_F(Commands, BadUsageGivesStatusTwoAndNamesTheMistake) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"query", towns}, "--at"},
      {{"query", towns, "--at", "1"}, "X,Y"},
      {{"query", towns, "--at", "1,nan"}, "X,Y"},
      {{"query", towns, "--at", "1,2,3"}, "2D"},
      {{"info", towns, "--x", "x"}, "--y"},
      {{"info", towns, "--scene", "particles"}, "--scene"},
      {{"info", "--scene", "nothing"}, "particles"},
      {{"info", "--count", "many"}, "many"},
      {{"info", "--time", "-1"}, "--time"},
      {{"--count", "5", "info"}, "after"},
      {{"render", towns}, "--output"},
      {{"render", towns, "-o", towns}, "overwrite"},
      {{"--size", "0x5"}, "1920x1080"},
      {{"--backend", "vulkan"}, "cuda"},
      {{"--frobnicate"}, "--frobnicate"}};
  for (const auto& [command, word] : mistakes) {
    const Outcome outcome = run_nearglow(command);
    EXPECT_EQ(outcome.status, 2) << word;
    EXPECT_THAT(outcome.err, HasSubstr(word));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(Commands, FailuresGiveStatusOneAndNameTheCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> failures{
      {{"info", folder.path("gone.csv")}, "gone.csv: "},
      {{"info", "--count", "5T"}, "40 TB"},
      {{"render", "-o", folder.path("no/such.png")}, "such.png: cannot be written"},
      {{"render", "-o", "/dev/full"}, "No space"},
      {{"--events"}, "needs a window"}};
  for (const auto& [command, words] : failures) {
    const Outcome outcome = run_nearglow(command);
    EXPECT_EQ(outcome.status, 1) << words;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_EQ(Process({"sh", "-c", "\"$0\" info >/dev/full", nearglow_program()}).finish().status, 1);
}

TEST_F(Commands, CudaThatCannotBeHadIsAnErrorOnlyWhenAskedFor) {
  const auto without_gpu = [&](const char* backend) {
    return Process({"CUDA_VISIBLE_DEVICES=", nearglow_program(), "query", towns, "--at=0,0", "--backend",
                    backend})
        .finish();
  };
  EXPECT_EQ(without_gpu("auto").status, 0);
  const Outcome refused = without_gpu("cuda");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("CUDA cannot be used"));
}

TEST_F(Commands, RenderLightsThePointNearestItsCursor) {
  const std::string path = folder.write("one.csv", "x,y\n3,7\n");
  const auto centre_red = [&](std::vector<std::string> command) {
    command.insert(command.begin(),
                   {"render", path, "-o", folder.path("one.png"), "--size", "301x201", "--no-axes"});
    EXPECT_EQ(run_nearglow(command).status, 0);
    const Image image = decode_png(read_file(folder.path("one.png")));
    EXPECT_EQ(image.size, glm::ivec2(301, 201));
    return image.at({150, 100}).r;
  };
  EXPECT_LT(centre_red({}), 100);
  EXPECT_EQ(centre_red({"--cursor", "0,0"}), 255);
}

TEST_F(Commands, WithNoDisplayItSavesAPictureAndOverwritesNothing) {
  folder.write("nearglow.png", "mine");
  const Outcome outcome =
      Process({"-C", folder.path(), "DISPLAY=", "WAYLAND_DISPLAY=", nearglow_program()}).finish();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr(folder.path("nearglow-2.png")));
  EXPECT_EQ(decode_png(read_file(folder.path("nearglow-2.png"))).size, glm::ivec2(1600, 1000));
  EXPECT_EQ(read_file(folder.path("nearglow.png")), "mine");
}

TEST_F(Commands, DoctorChecksTheReductionAndListsTheFormats) {
  const Outcome outcome = run_nearglow({"doctor"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("CPU agrees"), HasSubstr("NPY"), Not(HasSubstr("differs"))));
}

}  // namespace
}  // namespace nearglow
