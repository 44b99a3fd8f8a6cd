// What a user asks in the window, with no window.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "app/workspace/to_argv.h"
#include "app/workspace/workspace.h"
#include "tests/app/offscreen_viewer.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Row 5 y + x lies at (x, y), with z = x in 3D. Its kind is "odd" or "even" by its x.
std::string grid_text(bool in_3d) {
  std::string text = fmt::format("x,y,{},kind\n", in_3d ? "z" : "w");
  for (int row = 0; row < 25; ++row) {
    text += fmt::format("{0},{1},{0},{2}\n", row % 5, row / 5, row % 5 % 2 == 1 ? "odd" : "even");
  }
  return text;
}

/// The workbench on each engine, in 2D and in 3D from above.
class Asking : public testing::TestWithParam<std::tuple<Backend, bool, Form>> {
 protected:
  void SetUp() override {
    const auto [backend, in_3d, form] = GetParam();
    try {
      engines.emplace(backend);
    } catch (const Error& error) {
      return do_without_gpu(error.what());
    }
    Progress progress;
    const auto dataset = std::make_shared<const Dataset>(
        load_dataset(folder.write("grid.csv", grid_text(in_3d)), {}, progress));
    const DrawOptions options{.paint = {.form = form, .interactive = true},
                              .stance = {.up = UpAxis{}, .side = Side::top, .orthographic = true}};
    bench.emplace(*engines, Cloud(engines->preferred(), dataset, 0), 0, options);
    settle();
  }

  Image settle() {
    do {
      bench->questions.tasks().wait();
      bench->questions.update();
      bench->viewer.lay_out(target.size_px(), 1, 0);
      bench->viewer.frame(seconds += 10, target.framebuffer());
    } while (!bench->questions.tasks().running().empty() || bench->viewer.is_animating());
    return read_pixels(target.framebuffer(), target.size_px());
  }

  glm::dvec2 px(double x, double y) const { return bench->viewer.state.to_px({x, y, x}); }
  const RowState& inquiry() const { return bench->viewer.inquiry(); }

  std::optional<Row> hover(double x, double y) {
    bench->viewer.state.cursor_px = px(x, y);
    settle();
    const std::optional<Hover> found = bench->viewer.hover();
    return found ? std::optional(found->row) : std::nullopt;
  }

  void drag(const std::vector<glm::dvec2>& path, Combine combine = Combine::replace) {
    bench->apply(Pressed{Button::left, px(path[0].x, path[0].y), combine == Combine::add, false,
                         combine == Combine::subtract});
    for (const glm::dvec2 place : path) {
      bench->apply(CursorMoved{px(place.x, place.y)});
    }
    bench->apply(Released{Button::left});
    settle();
  }

  std::vector<Row> selected() const {
    return inquiry().selected.rows ? inquiry().selected.rows->list(0, 25) : std::vector<Row>();
  }

  int brightness_at(double x, double y) {
    const Image::Pixel pixel = settle().at(glm::floor(px(x, y)));
    return pixel.r + pixel.g + pixel.b;
  }

  ScratchFolder folder;
  OffscreenContext context;
  GlTarget target{{700, 400}, GL_RGBA8};
  std::optional<Engines> engines;
  std::optional<Workspace> bench;
  double seconds = 0;
};

TEST_P(Asking, AFilterHidesOrDimsPointsAndTheyAreNeverPicked) {
  const int ground = brightness_at(0.5, 0.5);
  const int plain = brightness_at(1, 1);
  bench->questions.filter(R"(kind == "even")");
  EXPECT_EQ(brightness_at(1, 1), ground);
  EXPECT_EQ(inquiry().kept.count, 15U);
  bench->questions.revise([](RowState& next) { next.dims = true; });
  EXPECT_THAT(brightness_at(1, 1), testing::AllOf(testing::Gt(ground), testing::Lt(plain)));
  EXPECT_EQ(hover(1.01, 1), 7U);

  bench->questions.filter("x > 9");
  EXPECT_EQ(hover(1.01, 1), std::nullopt);
  bench->questions.filter(" ");
  EXPECT_EQ(hover(1.01, 1), 6U);
}

TEST_P(Asking, FittingFramesTheKeptRowsAndThenAll) {
  const double before = px(4, 4).y - px(4, 3).y;
  bench->questions.filter("x >= 3 and y >= 3");
  settle();
  bench->apply(Command::fit);
  EXPECT_GT((px(4, 4).y - px(4, 3).y) / before, 3);
  EXPECT_TRUE(bench->viewer.state.screen().plot_area().contains(px(4, 4)));
  bench->apply(Command::fit);
  EXPECT_EQ(px(4, 4).y - px(4, 3).y, before);
}

TEST_P(Asking, AMistakeOrARefusalKeepsTheLastAnswer) {
  bench->questions.filter("x < 1");
  bench->questions.color({"kind"});
  settle();
  bench->questions.filter("x <");
  bench->questions.color({"kind", ColorScale::logarithmic});
  settle();
  EXPECT_TRUE(bench->questions.syntax_error());
  EXPECT_THAT(bench->messages.error, HasSubstr("no numbers"));
  EXPECT_EQ(inquiry().where, "x < 1");
  EXPECT_EQ(inquiry().coloring->scale, ColorScale::categories);
}

TEST_P(Asking, PointsHaveTheirCategorysColourAndIsolatingHidesTheOthers) {
  bench->questions.color({"kind"});
  const Image image = settle();
  for (const int x : {1, 2}) {
    const PackedColor paint = inquiry().palette.at(inquiry().coloring->codes[x]);
    const glm::vec3 legend(channel_of(paint, 0), channel_of(paint, 1), channel_of(paint, 2));
    EXPECT_GT(glm::dot(glm::normalize(legend), glm::normalize(glm::vec3(image.at(glm::floor(px(x, 2)))))),
              0.995);
  }
  const auto isolate_odd = [](RowState& next) { next.isolate(next.coloring->codes[1]); };
  bench->questions.revise(isolate_odd);
  EXPECT_EQ(hover(0, 0), 1U);
  bench->questions.revise(isolate_odd);
  EXPECT_EQ(hover(0, 0), 0U);
}

TEST_P(Asking, SelectionsAddSubtractInvertAndUndo) {
  bench->apply(Command::box);
  drag({{-0.2, -0.2}, {1.5, 1.5}});
  EXPECT_THAT(selected(), ElementsAre(0, 1, 5, 6));
  bench->apply(Command::lasso);
  drag({{3.5, 3.5}, {4.3, 3.8}, {4, 4.3}}, Combine::add);
  drag({{0.5, -0.2}, {1.4, -0.2}, {1, 0.5}}, Combine::subtract);
  EXPECT_THAT(selected(), ElementsAre(0, 5, 6, 24));
  EXPECT_EQ(bench->questions.summary().at(1).mean, 1.5);
  EXPECT_GT(brightness_at(4, 4), brightness_at(4, 3) + 100);

  bench->apply(Command::invert_selection);
  EXPECT_EQ(inquiry().selected.count, 21U);
  bench->apply(Command::undo);
  bench->apply(Command::undo);
  EXPECT_THAT(selected(), ElementsAre(0, 1, 5, 6, 24));
  EXPECT_THAT(inquiry().pins, IsEmpty());
}

TEST_P(Asking, ASelectionNeverHoldsAFilteredRowAndIsWhatIsExported) {
  bench->apply(Command::select_all);
  bench->questions.filter("y == 0 and x > 2");
  settle();
  EXPECT_THAT(selected(), ElementsAre(3, 4));
  bench->questions.export_to(folder.path("out.csv"), {});
  bench->questions.export_to(folder.path("grid.csv"), {});
  EXPECT_THAT(bench->messages.error, HasSubstr("source"));
  settle();
  EXPECT_THAT(read_file(folder.path("out.csv")), testing::EndsWith(",kind\n3,3,0,3,odd\n4,4,0,4,even\n"));
  EXPECT_EQ(read_file(folder.path("grid.csv")), grid_text(std::get<bool>(GetParam())));
}

TEST_P(Asking, AClickPinsAnotherUnpinsAndADragDoesNeither) {
  drag({{1.1, 1}});
  drag({{3, 2.1}});
  drag({{2, 2}});
  drag({{1, 1}});
  EXPECT_THAT(inquiry().pins, ElementsAre(13, 12));
  const std::vector<Neighbour>& neighbours = bench->questions.neighbours_of(12);
  ASSERT_EQ(neighbours.size(), 5U);
  EXPECT_THAT(neighbours.front(), testing::FieldsAre(7, testing::_, 1));
  drag({{0, 0}, {0.5, 0}});
  EXPECT_THAT(inquiry().pins, ElementsAre(13, 12));
}

TEST_P(Asking, TheKNearestLightUpTogether) {
  const int resting = brightness_at(2, 3);
  const int far = brightness_at(4, 4);
  bench->questions.revise([](RowState& next) { next.k = 5; });
  EXPECT_EQ(hover(2, 2), 12U);
  std::vector<Row> lit;
  std::ranges::transform(bench->viewer.companions(), std::back_inserter(lit), &Neighbour::row);
  EXPECT_THAT(lit, testing::UnorderedElementsAre(7, 11, 13, 17));
  EXPECT_GT(brightness_at(2, 3), resting + 100);
  EXPECT_EQ(brightness_at(4, 4), far);
}

TEST_P(Asking, ASearchCentresOnEachMatchThatIsKeptInTurn) {
  bench->questions.filter("y == 4");
  settle();
  std::vector<Row> visited;
  for (int turn = 0; turn < 3; ++turn) {
    bench->questions.search("ODD");
    settle();
    visited.push_back(inquiry().match.value());
    EXPECT_LT(glm::distance(bench->viewer.match()->position_px,
                            bench->viewer.state.screen().plot_area().centre_px()),
              1e-6);
  }
  EXPECT_THAT(visited, ElementsAre(21, 23, 21));
  EXPECT_EQ(bench->questions.matches().count, 2U);
  bench->questions.filter("x == 0");
  settle();
  EXPECT_EQ(bench->questions.matches().count, 0U);
}

TEST_P(Asking, OtherAxesOrAnotherEngineKeepTheAnswers) {
  bench->questions.filter("x >= 3");
  settle();
  bench->questions.set_axes({1, 0});
  settle();
  EXPECT_EQ(hover(1, 0), 8U);
  bench->set_backend(Backend::cpu);
  EXPECT_EQ(hover(2, 0), 13U);
}

TEST_P(Asking, TheCopiedCommandGivesTheSamePicture) {
  bench->questions.color({"kind"});
  bench->questions.filter("y != 3");
  settle();
  bench->questions.revise([](RowState& next) {
    next.hidden.set(1);
    next.dims = true;
    next.pins = {2, 20};
  });
  bench->viewer.state.look = {.point_size = 9, .resting_brightness = 0.8F};
  bench->apply(Scrolled{-1.5, {200, 100}});
  drag({{1, 1}, {1.3, 1.2}});
  const Image window = settle();

  std::vector<std::string> words = arguments_for(bench->viewer, {}, true);
  words.back() = folder.path("copy.png");
  words.insert(words.begin(), nearglow_program());
  const Outcome outcome = Process({"bash", "-c", shell_line(words)}).finish();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Image picture = decode_png(read_file(words.back()));
  ASSERT_EQ(picture.size, window.size);
  // Away from the pins and their ruler, which only the picture has.
  for (const glm::dvec2 place : {glm::dvec2(3, 1), {4, 1}, {3, 2}, {4, 2}, {4, 3}}) {
    for (const int aside : {0, 2, 7}) {
      const glm::ivec2 at = glm::ivec2(glm::floor(px(place.x, place.y))) + aside;
      EXPECT_LE(glm::distance(glm::vec3(picture.at(at)), glm::vec3(window.at(at))), 4)
          << place.x << "," << place.y;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Asking,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda), testing::Bool(),
                                          testing::Values(Form::sprites, Form::splats)),
                         [](const auto& test) {
                           return fmt::format(
                               "{}_{}_{}", std::get<Backend>(test.param) == Backend::cpu ? "cpu" : "cuda",
                               std::get<bool>(test.param) ? "3d" : "2d",
                               std::get<Form>(test.param) == Form::sprites ? "sprites" : "splats");
                         });

TEST(ShellLine, AnyWordComesBackFromTheShellAsItWas) {
  const std::vector<std::string> words{
      "plain.csv",    "",         "two words", "it's", "$(echo run) `echo run` $HOME *", "a\nb\t'\\",
      "\033[2J\3777", "東京;!#~", "=x"};
  std::vector<std::string> command{"printf", "<%s>"};
  command.insert(command.end(), words.begin(), words.end());
  const std::string line = shell_line(command);
  EXPECT_EQ(line.find_first_of("\n\t\x1b"), std::string::npos);
  EXPECT_EQ(Process({"bash", "-c", line}).finish().out, fmt::format("<{}>", fmt::join(words, "><")));
}

}  // namespace

}  // namespace nearglow
