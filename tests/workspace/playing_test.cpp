// Going from frame to frame of a trajectory, and what holds meanwhile.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/workspace/session.h"
#include "dataset/cells.h"
#include "tests/support/dumps.h"
#include "tests/support/grid_test.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Playing : public GridTest {
 protected:
  /// The rows change their order, atom 2 is away in frames 2 and 3, and frame 3 is empty.
  void open_atoms() {
    open_dump(drifting_atoms({{1, 2, 3, 4}, {4, 3, 2, 1}, {3, 5, 1}, {}, {2, 1, 6, 4, 3}}));
  }

  void open_dump(const std::string& text) { open_source({folder.write("run.lammpstrj", text)}); }

  void open_source(const SourceSpec& source, const ViewSpec& view = {}) {
    workspace->ui.is_interactive = true;
    open(*workspace, source, view);
    settle();
    ASSERT_NE(workspace->timeline(), nullptr) << workspace->messages.error;
    ASSERT_TRUE(eventually([&] { return workspace->timeline()->count().is_final; }));
  }

  void go_to(std::size_t frame) {
    workspace->timeline()->seek(frame);
    wait_for_frame(*workspace, seconds);
    settle();
  }

  std::size_t frame() const { return workspace->timeline()->shown().info().number; }

  /// The frames that are shown, when each is read before it is due and the display takes `tick` seconds.
  std::vector<std::size_t> frames_over(int ticks, double tick) {
    std::vector<std::size_t> shown;
    for (int i = 0; i < ticks; ++i) {
      workspace->update(seconds);
      workspace->timeline()->wait();
      workspace->update(seconds += tick);
      shown.push_back(frame());
    }
    return shown;
  }

  std::vector<std::string> cells(const std::vector<Row>& members, std::size_t column) const {
    std::vector<std::string> texts(members.size());
    const Table& table = *workspace->cloud().info().records.table;
    std::ranges::transform(members, texts.begin(),
                           [&](Row row) { return text_of(table.record(row).at(column)); });
    return texts;
  }

  std::vector<std::string> ids_of(const std::vector<Row>& members) const { return cells(members, 0); }
  std::vector<std::string> ids_of(const SharedRows& set) const {
    return ids_of(set ? set->list(0, set->rows()) : std::vector<Row>());
  }

  void select_rows(const std::vector<Row>& members) {
    workspace->change_rows([&](RowState& next) {
      RowSet set(workspace->cloud().info().rows);
      std::ranges::for_each(members, [&](Row row) { set.add(row); });
      next.selection.change(set, Combine::replace);
    });
  }

  std::optional<Row> hover_at(const Point& point) {
    workspace->handle(CursorMoved{workspace->view.to_px(point)});
    settle();
    const std::optional<Hover> found = workspace->highlights.hover();
    return found ? std::optional(found->row) : std::nullopt;
  }
};

TEST_P(Playing, TheViewHoldsAndTheCursorLightsTheNearestOfEachFrame) {
  open_atoms();
  const Viewpoint before = workspace->view.viewpoint();
  EXPECT_EQ(hover_at({20, 10, 2}), 1U);
  const auto lit_in = [&](std::size_t number) {
    go_to(number);
    const std::optional<Hover> found = workspace->highlights.hover();
    return found ? std::optional(found->position) : std::nullopt;
  };
  EXPECT_EQ(lit_in(1), Point(20, 11, 2));
  EXPECT_EQ(lit_in(3), std::nullopt);
  EXPECT_EQ(lit_in(4), Point(20, 14, 2));
  EXPECT_EQ(workspace->cloud().info().rows, 5U);
  EXPECT_TRUE(workspace->view.viewpoint() == before);
  EXPECT_EQ(workspace->messages.error, "");
}

TEST_P(Playing, PinsSelectionsAndNamesFollowTheirIdsThroughFramesThatLackThem) {
  open_atoms();
  toggle_pin(*workspace, 1);
  toggle_pin(*workspace, 2);
  select_rows({1, 3});
  annotate(*workspace, "even");
  select_rows({0, 1});
  go_to(1);
  EXPECT_THAT(rows().pins, ElementsAre(2, 1));
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("2", "1"));
  EXPECT_THAT(cells({0, 1, 2, 3}, 6), ElementsAre("even", "", "even", ""));
  go_to(2);
  EXPECT_THAT(ids_of(rows().pins), ElementsAre("3"));
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("1"));
  go_to(3);
  go_to(4);
  EXPECT_THAT(ids_of(rows().pins), ElementsAre("2", "3"));
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("2", "1"));
  EXPECT_THAT(cells({0, 1, 2, 3, 4}, 6), ElementsAre("even", "", "", "even", ""));
}

TEST_P(Playing, AChangeInOneFrameReachesFramesThatWereReadBeforeItAndCanBeUndoneInAnother) {
  open_atoms();
  select_rows({0});
  go_to(1);
  select_rows({0});
  go_to(0);
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("4"));
  go_to(4);
  workspace->handle(Command::undo);
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("1"));
  workspace->handle(Command::redo);
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("4"));
}

TEST_P(Playing, WithNoIdsMarksKeepTheirRows) {
  open_source(
      {Paths({folder.write("step_10.csv", "x,y\n0,2\n1,2\n2,2\n"), folder.write("step_2.csv", "x,y\n0,1\n"),
              folder.write("step_1.csv", "x,y\n0,0\n1,0\n")}),
       {.files_are_frames = true}});
  toggle_pin(*workspace, 1);
  go_to(1);
  EXPECT_THAT(workspace->messages.notes, ElementsAre(HasSubstr("no id column")));
  EXPECT_THAT(rows().pins, IsEmpty());
  go_to(2);
  ASSERT_EQ(workspace->highlights.pins().size(), 1U);
  EXPECT_EQ(workspace->highlights.pins()[0].position, Point(1, 2, 0));
}

TEST_P(Playing, TheColourRangeAndTheFilterHold) {
  open_atoms();
  color(*workspace, {"energy", ColorScale::linear});
  filter(*workspace, "energy < 12.5");
  settle();
  const Range range = rows().coloring->range;
  const std::uint8_t highest = rows().coloring->codes[3];
  go_to(1);
  EXPECT_EQ(rows().coloring->range, range);
  EXPECT_THAT(rows().coloring->codes.span(), testing::Each(highest));
  EXPECT_THAT(ids_of(rows().kept.rows), ElementsAre("2", "1"));
  EXPECT_EQ(hover_at({30, 11, 3}), 2U);
  go_to(3);
  go_to(4);
  EXPECT_EQ(rows().kept.count, 0U);
}

TEST_P(Playing, ACategoryKeepsItsColourAndStaysHiddenAsOthersComeAndGo) {
  open_dump(dump_frame(0, "x y z element", {"1 1 1 O", "2 2 2 Si"}) +
            dump_frame(1, "x y z element", {"1 1 1 Si", "2 2 2 Al", "3 3 3 Al"}) +
            dump_frame(2, "x y z element", {"1 1 1 Al", "2 2 2 O", "3 3 3 Si"}));
  color(*workspace, {"element"});
  settle();
  const auto color_of = [&](Row row) { return rows().palette.at(rows().coloring->codes[row]); };
  const PackedColor oxygen = color_of(0);
  const PackedColor silicon = color_of(1);
  workspace->change_rows([](RowState& next) { next.hidden.set(next.coloring->codes[1]); });
  go_to(1);
  const PackedColor aluminium = color_of(1);
  EXPECT_THAT(aluminium, testing::Not(testing::AnyOf(oxygen, silicon)));
  EXPECT_THAT(rows().kept.rows->list(0, 3), ElementsAre(1, 2));
  go_to(2);
  EXPECT_THAT((std::array{color_of(0), color_of(1), color_of(2)}), ElementsAre(aluminium, oxygen, silicon));
  EXPECT_THAT(rows().kept.rows->list(0, 3), ElementsAre(0, 1));
}

TEST_P(Playing, TheSummaryASectionAndASearchAreOfTheFrameOnShow) {
  open_dump(drifting_atoms({{1, 2, 3}, {1, 2, 3}, {1, 2, 3}}));
  select_rows({0, 1});
  settle();
  go_to(1);
  EXPECT_EQ(workspace->summary.columns.back().highest.rounded, 12);
  search(*workspace, "23");
  settle();
  EXPECT_EQ(rows().search.count, 0U);
  set_section(*workspace, Section{{0, 12}, {100, 12}, 1, 2});
  go_to(2);
  EXPECT_EQ(rows().kept.count, 3U);
  EXPECT_THAT(ids_of(rows().matched), ElementsAre("3"));
  go_to(0);
  EXPECT_EQ(rows().kept.count, 0U);
}

TEST_P(Playing, AColumnThatStartsConstantGetsItsScaleWhereItVaries) {
  open_dump(dump_frame(0, "x y z v", {"1 1 1 0", "2 2 2 0"}) +
            dump_frame(1, "x y z v", {"1 1 1 .5", "2 2 2 2"}) +
            dump_frame(2, "x y z v", {"1 1 1 .1", "2 2 2 9"}));
  for (const std::optional<ColorScale> scale :
       {std::optional<ColorScale>(), std::optional(ColorScale::linear)}) {
    go_to(0);
    color(*workspace, {"v", scale});
    settle();
    for (const std::size_t number : {1, 2, 0}) {
      go_to(number);
      EXPECT_EQ(rows().coloring->scale, ColorScale::linear);
      EXPECT_EQ(rows().coloring->range, (Range{0.5, 2}));
    }
  }
}

TEST_P(Playing, ColumnsAreFoundByNameInEachFrameAndOtherAxesHold) {
  open_source({Paths({folder.write("1.csv", "x,y,Heat,note\n0,0,1.5,a\n1,1,2.5,b\n"),
                      folder.write("2.csv", "heat,y,x\n2.5,5,4\n1.5,7,6\n"),
                      folder.write("3.csv", "note,Heat,x,y\nc,8,9,0\n")}),
               {.files_are_frames = true}});
  workspace->change_rows([](RowState& next) { next.labels = {3}; });
  // The frame waits for the job, which is about the one before.
  color(*workspace, {"Heat"});
  workspace->timeline()->seek(1);
  settle();
  go_to(1);
  EXPECT_EQ(rows().coloring->request.column, "heat");
  EXPECT_THAT(rows().coloring->codes.span(), ElementsAre(Coloring::last_code, 0));
  EXPECT_EQ(workspace->cloud().points().position_of(1), Point(6, 7, 0));
  go_to(2);
  EXPECT_THAT(rows().labels, ElementsAre(0));
  set_axes(*workspace, {1, 2});
  settle();
  go_to(0);
  EXPECT_EQ(workspace->cloud().points().position_of(1), Point(2.5, 1, 0));
}

TEST_P(Playing, AColumnThatAFrameLacksHasMissingValuesThere) {
  open_dump(dump_frame(0, "x y z", {"1 1 1", "2 2 2"}) + dump_frame(1, "x y z age", {"1 1 1 .5", "2 2 2 2"}));
  go_to(1);
  color(*workspace, {"age"});
  filter(*workspace, "age > 1 or x < 1.5");
  settle();
  go_to(0);
  EXPECT_THAT(rows().coloring->codes.span(), testing::Each(Coloring::missing_code));
  EXPECT_THAT(rows().kept.rows->list(0, 2), ElementsAre(0));
  EXPECT_THAT(rows().shown_columns(workspace->cloud()), ElementsAre(0, 1, 2));
  select_rows({0});
  go_to(1);
  EXPECT_EQ(rows().kept.count, 2U);
}

TEST_P(Playing, ASpecKeepsTheColoursAndTheHidingOfCategoriesThatItsFrameLacks) {
  open_dump(dump_frame(0, "x y z element", {"1 1 1 O", "2 2 2 Si"}) +
            dump_frame(1, "x y z element", {"1 1 1 Si", "2 2 2 Al"}));
  color(*workspace, {"element"});
  settle();
  const auto color_of = [&](const std::string& name) {
    return rows().palette.at(category_named(*rows().coloring, name)->code);
  };
  const PackedColor silicon = color_of("Si");
  workspace->change_rows([](RowState& next) { next.hidden.set(next.coloring->codes[0]); });
  go_to(1);
  const PackedColor aluminium = color_of("Al");
  open_source(spec_of(workspace->cloud()).value(),
              spec_of(workspace->view, rows(), workspace->cloud().info()));
  EXPECT_EQ(std::pair(color_of("Si"), color_of("Al")), std::pair(silicon, aluminium));
  go_to(0);
  EXPECT_THAT(rows().kept.rows->list(0, 2), ElementsAre(1));
}

TEST_P(Playing, ADoubleClickLeavesNoPinThoughAFrameComesBetweenItsClicks) {
  open_atoms();
  const glm::dvec2 at_px = workspace->view.to_px({20, 10, 2});
  for (const bool again : {false, true}) {
    workspace->handle(Pressed{Button::left, at_px, false, again});
    workspace->handle(Released{Button::left});
    EXPECT_EQ(rows().pins.size(), again ? 0U : 1U);
    go_to(1);
  }
}

TEST_P(Playing, FramesTooLargeForTheBudgetArePackedAndStillFollowed) {
  for (int number = 0; number < 2; ++number) {
    std::string text = "id,x,y\n";
    for (int row = 0; row < 60'000; ++row) {
      const int id = number == 0 ? row : 59'999 - row;
      text += fmt::format("{},{},{}\n", id, id % 300, id / 300 + 1000 * number);
    }
    folder.write(fmt::format("big_{}.csv", number), text);
  }
  workspace.reset();
  engines.emplace(std::get<Backend>(GetParam()), MemoryBudgets{.host_bytes = 2'000'000});
  workspace.emplace(*engines);
  workspace->resize({700, 400}, 1);
  open_source({Paths({folder.path("big_0.csv"), folder.path("big_1.csv")}), {.files_are_frames = true}});
  toggle_pin(*workspace, 301);
  go_to(1);
  ASSERT_NE(workspace->cloud().info().packed, nullptr);
  EXPECT_EQ(workspace->cloud().points().position_of(rows().pins.at(0)), Point(1, 1001, 0));
}

TEST_P(Playing, FramesComeAtTheirPaceAndLoopOrStop) {
  open_atoms();
  workspace->view.playback.fps = 10;
  toggle_playing(*workspace);
  EXPECT_THAT(frames_over(11, 0.05), ElementsAre(0, 1, 1, 2, 2, 3, 3, 4, 4, 0, 0));
  workspace->view.playback.loops = false;
  EXPECT_THAT(frames_over(6, 0.1), ElementsAre(1, 2, 3, 4, 4, 4));
  EXPECT_FALSE(workspace->is_playing());

  step_frame(*workspace, 1);
  EXPECT_EQ(workspace->timeline()->position(), 4U);
  go_to(0);
  workspace->view.playback = {.plays = true, .fps = 120};
  EXPECT_THAT(frames_over(3, 1.0 / 60), ElementsAre(2, 4, 0));
  step_frame(*workspace, -1);
  EXPECT_EQ(workspace->timeline()->position(), 4U);
  EXPECT_FALSE(workspace->is_playing());
}

TEST_P(Playing, AFastDisplayDoesNotHurryTheFrames) {
  open_dump(drifting_atoms(std::vector<std::vector<int>>(40, {1})));
  workspace->view.playback = {.plays = true, .fps = 30};
  EXPECT_EQ(frames_over(240, 1.0 / 240).back(), 30U);
}

TEST_P(Playing, AFaultyFrameStopsPlayingAndTheNextStepGoesPastIt) {
  open_dump(dump_frame(0, "x y z e", {"1 1 1 5", "2 2 2 6"}) + dump_frame(1, "x y e", {"1 1 1"}) +
            dump_frame(2, "x y z e", {"3 3 3 7"}));
  color(*workspace, {"e"});
  settle();
  toggle_playing(*workspace);
  EXPECT_THAT(frames_over(2, 1), ElementsAre(0, 0));
  EXPECT_THAT(workspace->messages.error,
              testing::AllOf(HasSubstr("run.lammpstrj"), HasSubstr("frame 1"), HasSubstr("\"z\"")));
  EXPECT_FALSE(workspace->is_playing());
  step_frame(*workspace, 1);
  wait_for_frame(*workspace, seconds);
  EXPECT_EQ(frame(), 2U);
}

TEST_P(Playing, TheCameraKeepsAFollowedPinInTheMiddle) {
  open_atoms();
  toggle_pin(*workspace, 1);
  toggle_follow(*workspace);
  for (const std::size_t number : {0, 1, 2, 4}) {
    go_to(number);
    if (number == 2) continue;
    EXPECT_LT(glm::distance(workspace->highlights.pins().at(0).position_px,
                            workspace->view.viewport().plot_area().centre_px()),
              0.01);
  }
}

TEST_P(Playing, ATrailReadsFramesThatWereNeverShownAndBreaksAtThePeriodicWall) {
  std::string text;
  for (const int x : {70, 80, 95, 5, 15}) {
    text += dump_frame(x, "x y z", {fmt::format("{} 1 1", x), "50 50 50"});
  }
  open_source({folder.write("wall.lammpstrj", text), {.frame = 4}});
  toggle_pin(*workspace, 0);
  workspace->view.playback.trail_frames = 3;
  wait_for_frame(*workspace, seconds);
  std::vector<std::pair<double, double>> steps;
  for (const Trails::Step& step : workspace->timeline()->trails().steps(4, 3)) {
    steps.emplace_back(step.from.x, step.to.x);
  }
  EXPECT_THAT(steps, ElementsAre(std::pair(80, 95), std::pair(5, 15)));
}

TEST_P(Playing, ASessionKeepsItsFrameAndTheMarksOfAbsentParticles) {
  open_atoms();
  toggle_pin(*workspace, 1);
  select_rows({1, 2});
  annotate(*workspace, "pair");
  select_rows({3});
  go_to(2);
  EXPECT_TRUE(workspace->has_unsaved_annotations());
  workspace->view.playback = {.fps = 12, .trail_frames = 7};
  const std::string path = folder.path("run.nearglow");
  save_session(*workspace, path);
  settle();
  EXPECT_EQ(nlohmann::json::parse(read_file(path))["version"], 2);
  go_to(1);
  EXPECT_FALSE(workspace->has_unsaved_annotations());

  workspace->view.playback = {};
  const Session session = read_session(path);
  open_source(session.source, session.view);
  EXPECT_EQ(frame(), 2U);
  EXPECT_EQ(workspace->view.playback, (Playback{.fps = 12, .trail_frames = 7}));
  go_to(0);
  EXPECT_THAT(ids_of(rows().pins), ElementsAre("2"));
  EXPECT_THAT(ids_of(rows().selected.rows), ElementsAre("4"));
  EXPECT_THAT(cells({0, 1, 2, 3}, 6), ElementsAre("", "pair", "pair", ""));
}

TEST_P(Playing, TheQueueReadsOnlyWhatIsWantedAndKeepsWithinItsBudget) {
  open_dump(drifting_atoms(std::vector<std::vector<int>>(20, {1, 2, 3})));
  const auto shown = std::make_shared<const Frame>(workspace->timeline()->shown());
  FrameQueue queue(shown, 4 * shown->bytes(), 2);
  EXPECT_EQ(queue.room(), 3U);
  for (std::size_t number = 1; number <= 10; ++number) {
    queue.want({number}, shown);
    ASSERT_TRUE(eventually([&] { return queue.take(number) != nullptr; }));
  }
  std::vector<std::size_t> held;
  for (std::size_t number = 0; number < 20; ++number) {
    if (queue.peek(number)) held.push_back(number);
  }
  EXPECT_THAT(held, ElementsAre(0, 8, 9, 10));
}

INSTANTIATE_TEST_SUITE_P(Engines, Playing,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda), testing::Values(true),
                                          testing::Values(Form::sprites)),
                         GridTest::case_name);

}  // namespace

}  // namespace nearglow
