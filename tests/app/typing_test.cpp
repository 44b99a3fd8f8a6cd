// Typed text goes where it is meant, and never acts as shortcuts by surprise.
#include "tests/app/scripted.h"

namespace nearglow {
namespace {

class Typing : public Scripted {
 protected:
  void TearDown() override { EXPECT_TRUE(is_open) << "a typed q has quit"; }

  void show_wide_table() {
    std::string names = "x,y";
    std::string cells = "1,2";
    for (int column = 0; column < 2000; ++column) {
      names += fmt::format(",q{}", 1999 - column);
      cells += ",3";
    }
    workspace.set_cloud({engines.preferred(), source_of(names + "\n" + cells + "\n"), 0});
    run();
  }

  ScratchFolder folder;
};

TEST_F(Typing, AFilterWithAnErrorKeepsItsTextAndTheKeyboard) {
  type("wname ==\n 'quin' or x > 1\nb");
  run();
  EXPECT_EQ(workspace.rows().where, "name == 'quin' or x > 1");
  EXPECT_FALSE(workspace.messages.filter_error);
  EXPECT_EQ(workspace.view.gestures.tool, Tool::box);
}

TEST_F(Typing, SoDoesAnExportThatCannotBeWritten) {
  type("e" + folder.path("a.xls") + "\n\b\b\b\b/\n\bq.csv\n");
  run();
  EXPECT_THAT(read_file(folder.path("aq.csv")), testing::StartsWith("row,x,y"));
}

TEST_F(Typing, SoDoesAnExportThatWouldReplaceAFile) {
  type("e" + folder.write("a.csv", "precious") + "\n\b\b\b\bq.csv\n");
  run();
  EXPECT_EQ(read_file(folder.path("a.csv")), "precious");
  EXPECT_THAT(read_file(folder.path("aq.csv")), testing::StartsWith("row,x,y"));
}

TEST_F(Typing, SoDoesARangeThatIsNone) {
  color(workspace, {"x"});
  run();
  click(control_px("Type a range"));
  type("1\nq\b, 5\n");
  run();
  EXPECT_EQ(workspace.rows().coloring->range, (Range{1, 5}));
}

TEST_F(Typing, SoDoesASearchWithNoMatch) {
  type("/z\n");
  run();
  type("\bquin\n");
  run();
  EXPECT_EQ(workspace.rows().search.match, 2U);
  type("b");
  run();
  EXPECT_EQ(workspace.view.gestures.tool, Tool::box);
}

TEST_F(Typing, TabMovesOnWithoutLosingALetter) {
  type("/");
  send(KeyPressed{"Tab"});
  type("name == 'quin'\n");
  run();
  EXPECT_EQ(workspace.rows().where, "name == 'quin'");
}

TEST_F(Typing, ALongPasteArrivesWhole) {
  display.copied = "x > 1" + std::string(20'000, ' ') + "and y > 1";
  type("w");
  send(KeyPressed{"v", true});
  type("\n");
  run();
  EXPECT_EQ(workspace.rows().where, display.copied);
}

TEST_F(Typing, AListOfColumnsFiltersAndPutsTheWholeNameFirst) {
  show_wide_table();
  click(control_px("Column"));
  type("Q17\n");
  run();
  EXPECT_EQ(workspace.rows().coloring->request.column, "q17");

  click(control_px("Column"));
  type("q17");
  for (const char* key : {"Down", "Down", "Up", "Enter"}) {
    send(KeyPressed{key});
  }
  type("b");
  run();
  EXPECT_EQ(workspace.rows().coloring->request.column, "q1799");
  EXPECT_EQ(workspace.view.gestures.tool, Tool::box);
}

TEST_F(Typing, EscapeClosesAListAndEnterWithNoMatchDoesNot) {
  click(control_px("Column"));
  type("zz\nq");
  run();
  EXPECT_TRUE(has_control("Type to filter"));
  send(KeyPressed{"Escape"});
  run();
  EXPECT_FALSE(has_control("Type to filter"));
  EXPECT_FALSE(workspace.rows().coloring);
}

TEST_F(Typing, AListThatStaysOpenTakesLettersAfterAClick) {
  show_wide_table();
  click(control_px("Tooltip"));
  run();
  click(control_px("q1999"));
  type("q1998\n");
  run();
  EXPECT_THAT(workspace.rows().labels, testing::ElementsAre(2, 3));
}

TEST_F(Typing, TheDialogTakesPathsNamesAndArrows) {
  std::filesystem::create_directory(folder.path("more"));
  folder.write("more/quay-1.csv", "x,y\n1,2\n");
  folder.write("more/quay-2.csv", "x,y\n1,2\n3,4\n");
  type("o" + folder.path("absent") + "\n\b\b\b\b\b\b\nmor\nquay");
  send(KeyPressed{"Down"});
  type("\n");
  run();
  EXPECT_THAT(workspace.cloud().info().path, testing::EndsWith("more/quay-2.csv"));
  type("oq");
  send(KeyPressed{"Escape"});
  run();
  EXPECT_FALSE(has_control("Cancel"));
}

TEST_F(Typing, TheDialogAndADropTakeAFolderOrSeveralFiles) {
  const std::vector paths{folder.write("a.csv", "x,y\n1,2\n"), folder.write("b.csv", "x,y\n1,2\n3,4\n"),
                          folder.write("c.csv", "x,y\n1,2\n3,4\n5,6\n7,8\n")};
  type("o" + folder.path() + "\n");
  run();
  click(control_px("Open this folder"));
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 7U);

  type("o");
  run();
  for (const char* name : {"a.csv", "c.csv"}) {
    send(CursorMoved{control_px(name)});
    send(Pressed{.button = Button::left, .px = control_px(name), .with_control = true});
    send(Released{Button::left});
    run();
  }
  click(control_px("Open 2 files"));
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 5U);

  send(Dropped{{paths[0], paths[1]}});
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 3U);
}

TEST_F(Typing, AFilterTypedWhileAFileLoadsAppliesToThatFile) {
  set_scene(workspace, {"uniform", 100});
  std::promise<void> gate;
  const SharedSource source = source_of("x,y,qty\n1,2,3\n4,5,6\n");
  workspace.jobs.start(Job::Kind::load, "Reading", [&](Progress&) {
    gate.get_future().wait();
    return [&] { workspace.set_cloud({engines.preferred(), source, 0}); };
  });
  type("wqty > 5\n");
  for (int frame = 0; frame < 10; ++frame) {
    EXPECT_TRUE(app.step(0));
  }
  gate.set_value();
  run();
  EXPECT_EQ(workspace.rows().where, "qty > 5");
  EXPECT_EQ(workspace.rows().kept.count, 1U);
}

TEST_F(Typing, TheDialogComesBackIfItsFileCannotBeOpened) {
  folder.write("q.csv", "x,y\n1,2\n");
  type("o" + folder.write("bad.csv", "no points\n") + "\nq");
  run();
  EXPECT_TRUE(has_control("Cancel"));
  send(KeyPressed{"a", true});
  type(folder.path("q.csv") + "\n");
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 1U);
}

TEST_F(Typing, KeysAfterASearchActOnItsMatches) {
  type("/n\nn");
  run();
  EXPECT_EQ(workspace.rows().search.text, "n");
  EXPECT_EQ(workspace.rows().search.match, 2U);
}

TEST_F(Typing, ANewSearchOrExportStartsWithAnEmptyBox) {
  type("/ann\n/bo\ne" + folder.path("1.csv") + "\ne" + folder.path("2.csv") + "\n");
  run();
  EXPECT_EQ(workspace.rows().search.match, 1U);
  EXPECT_EQ(read_file(folder.path("2.csv")), read_file(folder.path("1.csv")));
}

}  // namespace
}  // namespace nearglow
