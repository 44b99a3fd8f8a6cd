// Filtering, colouring, pinning, selecting and searching, with no OpenGL context.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "app/workspace/view_spec.h"
#include "tests/support/grid_test.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Rows : public GridTest {
 protected:
  std::vector<Row> selected() const {
    return rows().selected.rows ? rows().selected.rows->list(0, 25) : std::vector<Row>();
  }
};

TEST_P(Rows, PointsThatAFilterHidesOrDimsAreNeverPicked) {
  filter(*workspace, R"(kind == "even")");
  EXPECT_EQ(hover(1.01, 1), 7U);
  EXPECT_EQ(rows().kept.count, 15U);
  workspace->change_rows([](RowState& next) { next.dims = true; });
  EXPECT_EQ(hover(1.01, 1), 7U);

  filter(*workspace, "x > 9");
  EXPECT_EQ(hover(1.01, 1), std::nullopt);
  filter(*workspace, " ");
  EXPECT_EQ(hover(1.01, 1), 6U);
}

TEST_P(Rows, FittingFramesTheKeptRowsAndThenAll) {
  const double before = px(4, 4).y - px(4, 3).y;
  filter(*workspace, "x >= 3 and y >= 3");
  settle();
  workspace->handle(Command::fit);
  EXPECT_GT((px(4, 4).y - px(4, 3).y) / before, 3);
  EXPECT_TRUE(workspace->view.viewport().plot_area().contains(px(4, 4)));
  workspace->handle(Command::fit);
  EXPECT_EQ(px(4, 4).y - px(4, 3).y, before);
}

TEST_P(Rows, AFilterOrColouringThatFailsLeavesTheLastOne) {
  filter(*workspace, "x < 1");
  color(*workspace, {"kind"});
  settle();
  filter(*workspace, "x <");
  color(*workspace, {"kind", ColorScale::logarithmic});
  settle();
  EXPECT_TRUE(workspace->messages.filter_error);
  EXPECT_THAT(workspace->messages.error, HasSubstr("no numbers"));
  EXPECT_EQ(rows().where, "x < 1");
  EXPECT_EQ(rows().coloring->scale, ColorScale::categories);
}

TEST_P(Rows, IsolatingACategoryHidesTheOthersAndThenShowsThem) {
  color(*workspace, {"kind"});
  settle();
  const auto isolate_odd = [](RowState& next) { next.isolate(next.coloring->codes[1]); };
  workspace->change_rows(isolate_odd);
  EXPECT_EQ(hover(0, 0), 1U);
  workspace->change_rows(isolate_odd);
  EXPECT_EQ(hover(0, 0), 0U);
}

TEST_P(Rows, SelectionsAddSubtractInvertAndUndo) {
  workspace->handle(Command::box);
  drag({{-0.2, -0.2}, {1.5, 1.5}});
  EXPECT_THAT(selected(), ElementsAre(0, 1, 5, 6));
  workspace->handle(Command::lasso);
  drag({{3.5, 3.5}, {4.3, 3.8}, {4, 4.3}}, Combine::add);
  drag({{0.5, -0.2}, {1.4, -0.2}, {1, 0.5}}, Combine::subtract);
  EXPECT_THAT(selected(), ElementsAre(0, 5, 6, 24));
  EXPECT_EQ(workspace->summary.columns.at(1).mean, 1.5);

  workspace->handle(Command::invert_selection);
  EXPECT_EQ(rows().selected.count, 21U);
  workspace->handle(Command::undo);
  workspace->handle(Command::undo);
  EXPECT_THAT(selected(), ElementsAre(0, 1, 5, 6, 24));
  EXPECT_THAT(rows().pins, IsEmpty());
}

TEST_P(Rows, ASelectionNeverHoldsAFilteredRowAndIsWhatIsExported) {
  workspace->handle(Command::select_all);
  filter(*workspace, "y == 0 and x > 2");
  settle();
  EXPECT_THAT(selected(), ElementsAre(3, 4));
  export_to(*workspace, folder.path("out.csv"), {});
  export_to(*workspace, folder.path("grid.csv"), {});
  EXPECT_THAT(workspace->messages.error, HasSubstr("source"));
  settle();
  EXPECT_THAT(read_file(folder.path("out.csv")), testing::EndsWith(",kind\n3,3,0,3,odd\n4,4,0,4,even\n"));
  EXPECT_EQ(read_file(folder.path("grid.csv")), grid_text());
}

TEST_P(Rows, AClickPinsAnotherUnpinsAndADragDoesNeither) {
  drag({{1.1, 1}});
  drag({{3, 2.1}});
  drag({{2, 2}});
  drag({{1, 1}});
  EXPECT_THAT(rows().pins, ElementsAre(13, 12));
  const std::vector<Neighbour>& neighbours =
      workspace->highlights.neighbours_of(12, workspace->cloud().points(), rows());
  ASSERT_EQ(neighbours.size(), 5U);
  EXPECT_THAT(neighbours.front(), testing::FieldsAre(7, testing::_, 1));
  drag({{0, 0}, {0.5, 0}});
  EXPECT_THAT(rows().pins, ElementsAre(13, 12));
}

TEST_P(Rows, TheKNearestLightUpTogether) {
  workspace->change_rows([](RowState& next) { next.k = 5; });
  EXPECT_EQ(hover(2, 2), 12U);
  std::vector<Row> lit;
  std::ranges::transform(workspace->highlights.companions(), std::back_inserter(lit), &Neighbour::row);
  EXPECT_THAT(lit, testing::UnorderedElementsAre(7, 11, 13, 17));
}

TEST_P(Rows, ASearchCentresOnEachMatchThatIsKeptInTurn) {
  filter(*workspace, "y == 4");
  settle();
  std::vector<Row> visited;
  for (int turn = 0; turn < 3; ++turn) {
    search(*workspace, "ODD");
    settle();
    visited.push_back(rows().search.match.value());
    EXPECT_LT(glm::distance(workspace->highlights.match()->position_px,
                            workspace->view.viewport().plot_area().centre_px()),
              1e-6);
  }
  EXPECT_THAT(visited, ElementsAre(21, 23, 21));
  EXPECT_EQ(rows().search.count, 2U);
  filter(*workspace, "x == 0");
  settle();
  EXPECT_EQ(rows().search.count, 0U);
}

TEST_P(Rows, OtherAxesOrAnotherEngineKeepTheFilter) {
  filter(*workspace, "x >= 3");
  settle();
  set_axes(*workspace, {1, 0});
  settle();
  EXPECT_EQ(hover(1, 0), 8U);
  set_backend(*workspace, Backend::cpu);
  EXPECT_EQ(hover(2, 0), 13U);
}

TEST_P(Rows, JobsCarryOnThroughAChangeOfAxesOrEngine) {
  set_axes(*workspace, {1, 0});
  filter(*workspace, "x >= 3");
  color(*workspace, {"kind"});
  set_backend(*workspace, Backend::cpu);
  settle();
  EXPECT_THAT(workspace->cloud().info().records.axes, ElementsAre(1, 0));
  EXPECT_EQ(rows().kept.count, 10U);
  EXPECT_TRUE(rows().coloring);
}

TEST_P(Rows, TheSummaryStaysOnShowThroughAChangeOfEngine) {
  workspace->handle(Command::select_all);
  settle();
  workspace->set_cloud({engines->get(Backend::cpu), workspace->cloud().source(), 0}, rows(), true);
  EXPECT_EQ(workspace->summary.columns.size(), 4U);
}

TEST_P(Rows, NewPointsCancelJobsAndClearAllThatIsKeyedByRow) {
  drag({{4, 4}});
  workspace->handle(Command::select_all);
  search(*workspace, "odd");
  settle();
  EXPECT_EQ(hover(1, 1), 6U);
  filter(*workspace, "x > 2");
  color(*workspace, {"kind"});
  workspace->set_cloud({engines->preferred(), source_of("x,y\n0,0\n1,1\n"), 0});
  EXPECT_THAT(workspace->jobs.running(), IsEmpty());
  EXPECT_FALSE(workspace->highlights.focus());
  EXPECT_THAT(workspace->highlights.pins(), IsEmpty());
  EXPECT_EQ(hover(0.1, 0), 0U);
  EXPECT_TRUE(rows().is_plain() && rows().pins.empty() && !rows().search.found);
  EXPECT_THAT(workspace->summary.columns, IsEmpty());
}

TEST_P(Rows, AFileThatCannotBeReadIsLoggedAndLeavesThePointsAndTheirPins) {
  std::vector<std::string> log;
  workspace->messages.log = [&](std::string_view line) { log.emplace_back(line); };
  drag({{1, 1}});
  workspace->handle(Dropped{{folder.write("words.csv", "name,town\na,b\n")}});
  EXPECT_EQ(hover(2, 2), 12U);
  EXPECT_THAT(log, ElementsAre(HasSubstr("words.csv: ")));
  EXPECT_THAT(rows().pins, ElementsAre(6));
}

TEST_P(Rows, EscapeEndsTheToolThenTheSearchThenTheSelectionThenThePins) {
  drag({{1, 1}});
  workspace->handle(Command::select_all);
  search(*workspace, "odd");
  workspace->handle(Command::lasso);
  settle();
  for (int ended = 0; ended <= 4; ++ended) {
    EXPECT_EQ(workspace->view.gestures.tool == Tool::lasso, ended < 1);
    EXPECT_EQ(rows().search.match.has_value(), ended < 2);
    EXPECT_EQ(rows().selected.count > 0, ended < 3);
    EXPECT_EQ(!rows().pins.empty(), ended < 4);
    workspace->handle(Command::cancel);
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Rows,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda), testing::Bool(),
                                          testing::Values(Form::sprites)),
                         GridTest::case_name);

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
