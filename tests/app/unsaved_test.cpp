// Annotations are not lost without a question.

#include "app/workspace/actions.h"
#include "tests/app/scripted.h"

namespace nearglow {
namespace {

class Unsaved : public Scripted {
 protected:
  Unsaved() {
    workspace.user_state.emplace(folder.path("state"));
    open_file(workspace, folder.write("towns.csv", "x,y\n0,0\n3,4\n"));
    run();
    send(KeyPressed{"a", true});
    type("\nquay\n");
    run();
  }

  ScratchFolder folder;
};

TEST_F(Unsaved, QuittingAsksAndEscapeGoesBack) {
  EXPECT_EQ(display.title, "*towns.csv - nearglow");
  type("qq");
  send(KeyPressed{"Escape"});
  run();
  EXPECT_TRUE(is_open);
  EXPECT_FALSE(has_control("Discard"));
  type("q");
  run();
  click(control_px("Discard"));
  run();
  EXPECT_FALSE(is_open);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("state/unsaved")));
}

TEST_F(Unsaved, EnterSavesBesideTheSourceAndThenQuits) {
  type("q\n\n");
  run();
  EXPECT_FALSE(is_open);
  EXPECT_THAT(read_file(folder.path("towns.nearglow")), testing::HasSubstr(R"("name": "quay")"));
}

TEST_F(Unsaved, ASaveThatFailsDoesNotQuit) {
  workspace.document->path = folder.path("gone/towns.nearglow");
  type("q\n");
  run();
  EXPECT_TRUE(is_open);
  EXPECT_THAT(workspace.messages.error, testing::HasSubstr("cannot be written"));
}

TEST_F(Unsaved, OpeningAnotherFileAsksFirst) {
  send(Dropped{{folder.write("other.csv", "x,y\n0,0\n")}});
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 2U);
  click(control_px("Discard"));
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 1U);

  type("o");
  run();
  EXPECT_THAT(workspace.user_state->recent_files(),
              testing::ElementsAre(folder.path("other.csv"), folder.path("towns.csv")));
  send(KeyPressed{"Down"});
  type("\n");
  run();
  EXPECT_EQ(workspace.cloud().info().rows, 2U);
}

TEST_F(Unsaved, ANameCanBeChangedInThePanel) {
  for (const char* label : {"Nearest point", "Colour", "Find and filter", "quay"}) {
    // The legend has the name too, and comes first.
    click(
        std::ranges::find(app.controls().rbegin(), app.controls().rend(), label, &Control::label)->centre_px);
    run();
  }
  click(control_px("Rename"));
  type("\b\bit\n");
  run();
  EXPECT_EQ(workspace.rows().coloring->categories.front().label, "quit");
}

}  // namespace

}  // namespace nearglow
