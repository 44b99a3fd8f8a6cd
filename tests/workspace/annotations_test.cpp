// Naming rows, cutting sections, and keeping both in a session.

#include <gmock/gmock.h>

#include "app/workspace/session.h"
#include "dataset/cells.h"
#include "tests/support/grid_test.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Annotating : public GridTest {
 protected:
  void name(const std::vector<Row>& members, const std::string& text) {
    workspace->change_rows([&](RowState& next) {
      RowSet set(25);
      std::ranges::for_each(members, [&](Row row) { set.add(row); });
      next.selection.change(set, Combine::replace);
    });
    annotate(*workspace, text);
    settle();
  }

  /// The names of the first six rows.
  std::string names() const {
    std::string all;
    for (Row row = 0; row < 6; ++row) {
      all += text_of(workspace->cloud().record(row, {}).back()) + ";";
    }
    return all;
  }

  std::vector<Row> kept() const { return rows().kept.rows->list(0, 25); }

  std::string save() {
    save_session(*workspace, folder.path("s.nearglow"));
    settle();
    return folder.path("s.nearglow");
  }

  void reopen(const std::string& path) {
    open_file(*workspace, path);
    settle();
  }
};

TEST_P(Annotating, ARowHasItsLatestNameAndEachStepCanBeUndone) {
  name({0, 1, 2}, "a");
  EXPECT_EQ(rows().selected.count, 0U);
  name({2, 3}, "NA");
  EXPECT_EQ(workspace->cloud().info().columns.back(), "annotation");
  EXPECT_EQ(names(), "a;a;NA;NA;;;");
  workspace->change_rows([](RowState& next) { next.selection.rename("NA", "a"); });
  EXPECT_EQ(names(), "a;a;a;a;;;");
  workspace->handle(Command::undo);
  EXPECT_EQ(names(), "a;a;NA;NA;;;");
  workspace->handle(Command::undo);
  EXPECT_EQ(names(), "a;a;a;;;;");
  EXPECT_EQ(rows().selected.count, 2U);
}

TEST_P(Annotating, ReplacedNamesAreReportedAndAnUndoCanBeRedone) {
  name({0}, "rare");
  name({1, 2}, "b");
  name({0, 1}, "a");
  EXPECT_THAT(workspace->messages.notice, HasSubstr("replaced all 1 of rare"));
  workspace->handle(Command::undo);
  EXPECT_EQ(names(), "rare;b;b;;;;");
  workspace->handle(Command::redo);
  workspace->handle(Command::redo);
  EXPECT_EQ(names(), "a;a;b;;;;");
}

TEST_P(Annotating, ColoursOutlastNewNamesAndOtherColumns) {
  const auto color_of = [&](const std::string& text) {
    return rows().palette.at(category_named(*rows().coloring, text)->code);
  };
  name({0}, "odd");
  color(*workspace, {"annotation"});
  settle();
  const PackedColor first = color_of("odd");
  name({1}, "even");
  EXPECT_EQ(color_of("odd"), first);

  workspace->change_rows(
      [](RowState& next) { read_chosen_colors("odd=#102030", next.chosen_colors, "annotation"); });
  color(*workspace, {"kind"});
  settle();
  EXPECT_EQ(color_of("odd"), category_color(1));
  reopen(save());
  color(*workspace, {"annotation"});
  settle();
  EXPECT_EQ(color_of("odd"), color_from_rgb(0x10, 0x20, 0x30));
}

TEST_P(Annotating, ColoursFiltersAndExportsFollowTheNames) {
  name({0, 1}, "b");
  color(*workspace, {"annotation"});
  filter(*workspace, R"(annotation is missing or annotation == "b")");
  settle();
  workspace->change_rows([](RowState& next) { next.hidden.set(0); });
  name({5}, "=a");
  EXPECT_EQ(rows().filtered.count, 24U);
  EXPECT_EQ(rows().kept.count, 22U) << "b must stay hidden, although its code has changed";

  filter(*workspace, "annotation is not missing");
  workspace->change_rows([](RowState& next) { next.hidden.reset(); });
  settle();
  export_to(*workspace, folder.path("out.csv"), {});
  settle();
  EXPECT_THAT(read_file(folder.path("out.csv")),
              testing::EndsWith(",kind,annotation\n0,0,0,0,even,b\n1,1,0,1,odd,b\n5,0,1,0,even,'=a\n"));
}

TEST_P(Annotating, AFilesOwnColumnOfThatNameIsLeftAlone) {
  open(*workspace, {folder.write("own.csv", "x,y,annotation\n0,0,old\n1,1,older\n")});
  settle();
  workspace->handle(Command::select_all);
  annotate(*workspace, "new");
  EXPECT_THAT(workspace->cloud().info().columns, ElementsAre("x", "y", "annotation", "annotation_2"));
  EXPECT_THAT(workspace->cloud().record(1, {}),
              ElementsAre(Cell("1"), Cell("1"), Cell("older"), Cell("new")));
}

TEST_P(Annotating, AScenesRowsCanBeNamedAndSaved) {
  set_scene(*workspace, {"flame", 6});
  workspace->handle(Command::select_all);
  annotate(*workspace, "all");
  const std::string path = save();
  set_scene(*workspace, {"uniform", 9});
  reopen(path);
  EXPECT_EQ(names(), "all;all;all;all;all;all;");
}

TEST_P(Annotating, TheLegendCountsFollowTheFilterAndTheSelection) {
  color(*workspace, {"kind"});
  filter(*workspace, "y < 2");
  settle();
  EXPECT_EQ(std::pair(rows().counts[0], rows().counts[1]), std::pair(6UL, 4UL));
  select_category(*workspace, 1, Combine::replace);
  EXPECT_EQ(std::pair(rows().counts[0], rows().counts[1]), std::pair(0UL, 4UL));
  workspace->handle(Command::selection_only);
  EXPECT_EQ(hover(0, 0), 1U);
}

TEST_P(Annotating, ALineCutsASectionThatStepsByItsWidth) {
  const Viewpoint before = workspace->view.viewpoint();
  workspace->handle(Command::section);
  drag({{-0.5, -0.5}, {4.5, 4.5}});
  EXPECT_THAT(kept(), ElementsAre(0, 6, 12, 18, 24));

  set_section(*workspace, parse_section("-1,1,5,1,1", 2));
  EXPECT_THAT(kept(), ElementsAre(5, 6, 7, 8, 9));
  workspace->handle(Command::section_forward);
  EXPECT_THAT(kept(), ElementsAre(10, 11, 12, 13, 14));
  // Side on, with the first end at the left, z up, and both at one scale.
  const glm::dvec2 step_px = px(4, 2) - px(0, 2);
  EXPECT_GT(step_px.x, 100);
  EXPECT_NEAR(step_px.y, workspace->view.camera() != nullptr ? -step_px.x : 0, 1e-6);

  workspace->handle(Command::cancel);
  EXPECT_FALSE(rows().kept.rows);
  EXPECT_TRUE(workspace->view.viewpoint() == before);
}

TEST_P(Annotating, ASessionBringsEverythingBackFromAMovedFolder) {
  name({0, 1}, "Zürich \"1\"");
  color(*workspace, {"kind"});
  filter(*workspace, "y != 4");
  set_section(*workspace, parse_section("-1,0,5,0,20", 2));
  settle();
  workspace->handle(Scrolled{2, {200, 100}});
  workspace->view.figure = {Theme::light, "caf\xE9", false, true};
  workspace->change_rows([](RowState& next) {
    next.pins = {2, 12};
    next.hidden.set(1);
    next.overlap = Overlap::mean;
    read_chosen_colors("even=#102030", next.chosen_colors);
  });
  select_category(*workspace, 0, Combine::replace);
  settle();
  const glm::dvec2 before_px = px(2, 2);
  const RowState before = rows();
  save();
  EXPECT_FALSE(workspace->has_unsaved_annotations());

  const ScratchFolder other;
  std::filesystem::rename(folder.path(), other.path("moved"));
  workspace.emplace(*engines).resize({700, 400}, 1);
  reopen(other.path("moved/s.nearglow"));
  EXPECT_EQ(names(), "Zürich \"1\";Zürich \"1\";;;;;");
  EXPECT_EQ(*rows().kept.rows, *before.kept.rows);
  EXPECT_EQ(*rows().selected.rows, *before.selected.rows);
  EXPECT_TRUE(rows().pins == before.pins && rows().section == before.section &&
              rows().overlap == before.overlap);
  EXPECT_EQ(rows().palette[0], color_from_rgb(0x10, 0x20, 0x30));
  EXPECT_EQ(workspace->view.figure.title, "caf\xE9");
  EXPECT_LT(glm::distance(px(2, 2), before_px), 1e-6);
  EXPECT_FALSE(workspace->has_unsaved_annotations());
}

TEST_P(Annotating, ChangedRowsGetNoAnnotationsEvenIfThePositionsAreTheSame) {
  name({0}, "a");
  const std::string path = save();
  std::string text = grid_text();
  folder.write("grid.csv", text.replace(text.rfind("even"), 4, "odds"));
  reopen(path);
  EXPECT_THAT(workspace->messages.error, HasSubstr(R"(have changed since it was saved: its column "kind")"));
  EXPECT_EQ(names(), ";;;;;;");
  EXPECT_EQ(workspace->document->path, "") << "Ctrl+S must not replace the file that still has them";
}

TEST_P(Annotating, ASourceThatChangesWhileItIsOpenIsNotTakenForTheOldOne) {
  name({0}, "a");
  std::string text = grid_text();
  folder.write("grid.csv", text.replace(text.find("0,0,0"), 5, "9,9,9"));
  reopen(save());
  EXPECT_EQ(names(), ";;;;;;");
}

TEST_P(Annotating, NewColumnsAndOtherLineEndsAreNoChangeOfRows) {
  name({1}, "a");
  const std::string path = save();
  std::string text;
  for (const char sign : grid_text()) {
    text += sign == '\n' ? ",more\r\n" : std::string(1, sign);
  }
  folder.write("grid.csv", text);
  reopen(path);
  EXPECT_EQ(workspace->messages.error, "");
  EXPECT_EQ(names(), ";a;;;;;");
}

TEST_P(Annotating, ASessionThatIsSavedJustAfterARenameOpens) {
  name({0, 1}, "a");
  color(*workspace, {"annotation"});
  settle();
  workspace->change_rows([](RowState& next) { next.hidden.set(0); });
  workspace->change_rows([](RowState& next) { next.selection.rename("a", "b"); });
  reopen(save());
  EXPECT_EQ(names(), "b;b;;;;;");
  EXPECT_THAT(workspace->messages.notes, ElementsAre(HasSubstr(R"(no category "a")")));
}

TEST_P(Annotating, SavingAsksIfAnotherProgramHasWrittenTheSession) {
  name({0}, "a");
  const std::string path = save();
  name({1}, "b");
  workspace->handle(Command::save);
  settle();
  EXPECT_FALSE(workspace->has_unsaved_annotations());

  const std::string theirs = read_file(path) + "\n";
  folder.write("s.nearglow", theirs);
  workspace->handle(Command::save);
  settle();
  EXPECT_EQ(read_file(path), theirs);
  EXPECT_EQ(workspace->ui.focus, Command::save_as);
}

TEST_P(Annotating, AnyDamageToASessionIsAnErrorThatNamesIt) {
  name({1}, "a");
  const std::string whole = read_file(save());
  const auto error_for = [&](const std::string& text) {
    try {
      read_session(folder.write("bad.nearglow", text));
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const auto with = [&](std::string_view from, std::string_view to) {
    return error_for(std::string(whole).replace(whole.find(from), from.size(), to));
  };
  for (std::size_t size = 0; size + 2 < whole.size(); size += 97) {
    ASSERT_THAT(error_for(whole.substr(0, size)), HasSubstr("bad.nearglow: it is damaged"));
  }
  EXPECT_THAT(error_for("[1]"), HasSubstr("no nearglow session"));
  EXPECT_THAT(with(R"("version": 1)", R"("version": 99)"), HasSubstr("version 99"));
  EXPECT_THAT(with(R"("annotations")", R"("annotatoins")"), HasSubstr(R"("annotations" is missing)"));
  EXPECT_THAT(with(R"("count": 1)", R"("count": 2)"), HasSubstr("damaged"));
  EXPECT_THAT(with(R"("rows": 25)", R"("rows": 1)"), HasSubstr("the row 1 of 1 row"));
  EXPECT_THAT(with(R"("points_lit": 1)", R"("points_lit": -1)"), HasSubstr("view.points_lit"));
  EXPECT_THAT(with(R"("dark")", R"("pink")"), HasSubstr("view.theme"));
}

TEST_P(Annotating, ABackupIsOfferedOnlyOnceItsWindowHasGone) {
  workspace->user_state.emplace(folder.path("state"));
  name({1}, "a");
  EXPECT_TRUE(UserState(folder.path("state")).offers().empty());

  workspace.emplace(*engines).user_state.emplace(folder.path("state"));
  ASSERT_EQ(workspace->user_state->offers().size(), 1U);
  EXPECT_EQ(workspace->user_state->offers().front().description, "grid.csv: a");
  reopen(workspace->user_state->offers().front().path.string());
  EXPECT_EQ(names(), ";a;;;;;");
  EXPECT_TRUE(workspace->has_unsaved_annotations());
  save();
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("state/unsaved")));
}

INSTANTIATE_TEST_SUITE_P(Engines, Annotating,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda), testing::Bool(),
                                          testing::Values(Form::sprites)),
                         GridTest::case_name);

}  // namespace

}  // namespace nearglow
