// Every command gives the same output within a tiny budget, when its points are packed and paged from disk.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/text.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::HasSubstr;
using Arguments = std::vector<std::string>;

class Budgets : public testing::Test {
 protected:
  /// Hilly ground in strips, with a row that has no position.
  static std::string survey_text(int seed) {
    std::minstd_rand random(seed);
    std::string csv = "x,y,z,red,green,blue,kind\n";
    for (int row = 0; row < 160'000; ++row) {
      const int strip = row / 40'000;
      const double x = 500'000 + strip * 70 + static_cast<double>(random() % 10'000) / 100;
      const double y = 4'200'000 + row % 40'000 / 100.0;
      csv += row == 77 ? "1,,3,0,0,0,gap\n"
                       : fmt::format("{:.2f},{:.2f},{:.2f},{},{},90,{}\n", x, y,
                                     9 * std::sin(x / 30) + static_cast<double>(random() % 300) / 100,
                                     random() % 256, row % 200, "abc"[random() % 3]);
    }
    return csv;
  }

  Outcome run(const Arguments& arguments) const {
    Arguments command{"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_CACHE_HOME=" + folder.path("cache"),
                      nearglow_program()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return Process(command).finish();
  }

  /// What the command prints and writes, which must not depend on the budgets.
  void expect_the_same(Arguments arguments) const {
    const auto all_of = [&] {
      const Outcome outcome = run(arguments);
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      return outcome.out + outcome.err + read_file(picture);
    };
    const std::string plain = all_of();
    arguments.insert(arguments.end(), {"--memory", "1M", "--gpu-memory", "12M"});
    EXPECT_TRUE(all_of() == plain) << arguments.front() << " " << arguments.at(2);
    EXPECT_THAT(run({"cache"}).out, testing::Not(HasSubstr("in 0 files")));
  }

  std::filesystem::path cached_file() const {
    return std::filesystem::directory_iterator(folder.path("cache/nearglow"))->path();
  }

  ScratchFolder folder;
  std::string survey = folder.write("survey.csv", survey_text(1));
  std::string picture = folder.path("picture.png");
};

TEST_F(Budgets, AnswersAndExportsAreTheSame) {
  EXPECT_EQ(run({"info", survey, "--json", "--memory", "1M"}).out, run({"info", survey, "--json"}).out);
  EXPECT_THAT(run({"cache"}).out, HasSubstr("in 0 files"));
  expect_the_same({"query", survey, "--at", "500100,4200200,3", "--at", "0,0,0", "--k", "20", "--json"});
  expect_the_same({"query", survey, "--where", "kind == 'b' and green == 7", "--at", "500100,4200200,3",
                   "--radius", "30"});
  expect_the_same({"export", survey, "--section", "500010,4200010,500290,4200390,2", "-o", "-"});
}

TEST_F(Budgets, PicturesAreTheSame) {
  const Arguments render{"render",  survey, "--size", "320x200", "--cursor",
                         "150,110", "-o",   picture,  "--draw",  "splats"};
  for (const Arguments& more :
       std::vector<Arguments>{{"--label", "kind,red"},
                              {"--color", "kind", "--where", "z > 1", "--select", "red < 9"},
                              {"--x", "x", "--y", "y", "--pin", "5"},
                              {"--x", "x", "--y", "y", "--color", "z", "--find", "c"}}) {
    Arguments arguments = render;
    arguments.insert(arguments.begin() + 2, more.begin(), more.end());
    expect_the_same(arguments);
  }
}

TEST_F(Budgets, TheCacheServesASecondOpeningButNeverAChangedFile) {
  const Arguments query{"query", survey, "--at", "500100,4200200,3", "--memory", "1M"};
  const Outcome first = run(query);
  const std::filesystem::path cached = cached_file();
  std::filesystem::create_hard_link(cached, folder.path("link"));
  const Outcome second = run(query);
  EXPECT_EQ(second.out + second.err, first.out + first.err);
  EXPECT_TRUE(std::filesystem::equivalent(cached, folder.path("link"))) << "it was made again";

  const auto written = std::filesystem::last_write_time(survey);
  std::string swapped = read_file(survey);
  std::ranges::replace(swapped, '3', '8');
  folder.write("survey.csv", swapped);
  std::filesystem::last_write_time(survey, written);
  EXPECT_NE(run(query).out, first.out);
  EXPECT_EQ(run(query).out, run({query.begin(), query.end() - 2}).out);

  EXPECT_THAT(run({"cache"}).out, HasSubstr("in 2 files"));
  EXPECT_THAT(run({"cache", "--clear"}).out, HasSubstr("holds 0 bytes in 0 files"));
}

TEST_F(Budgets, ACacheThatCannotBeWrittenIsAClearError) {
  folder.write("cache", "a file in the folder's place");
  const Outcome outcome = run({"query", survey, "--at", "1,2,3", "--memory", "1M"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("survey.csv: "), HasSubstr("cannot be written to the cache in")));
}

TEST(Sizes, HaveDecimalOrBinaryUnits) {
  EXPECT_EQ(parse_size("6G"), 6'000'000'000U);
  EXPECT_EQ(parse_size("1.5 gb"), 1'500'000'000U);
  EXPECT_EQ(parse_size("2GiB"), 2ULL << 30);
  EXPECT_EQ(parse_size("6B"), 6U);
  for (const char* wrong : {"", "G", "-1G", "1,5G", "6X", "99999999999T"}) {
    EXPECT_EQ(parse_size(wrong), std::nullopt) << wrong;
  }
  EXPECT_EQ(run_nearglow({"info", "--memory", "8"}).status, 2);
}

}  // namespace
}  // namespace nearglow
