#include "tests/app/scripted.h"

#include "app/ui/key_map.h"
#include "app/ui/window.h"
#include "app/workspace/actions.h"

namespace nearglow {
namespace {

TEST_F(Scripted, TextThatFollowsAShortcutAtOnceGoesWholeToItsBox) {
  type("wx > 1");
  send(KeyPressed{"a", true});
  type("name == 'Quinnn\b\b'\n");
  run();
  EXPECT_TRUE(is_open);
  EXPECT_EQ(workspace.rows().where, "name == 'Quin'");
  EXPECT_EQ(workspace.rows().kept.count, 1U);
}

TEST_F(Scripted, AnExportIsSavedBeforeTheWindowSleepsAndKeysAreShortcutsAgain) {
  const ScratchFolder folder;
  type("e" + folder.path("all.csv") + "\nb");
  run();
  EXPECT_EQ(read_file(folder.path("all.csv")), "row,x,y,name\n0,0,0,Ann\n1,3,4,Bo\n2,6,0,Quin\n");
  EXPECT_EQ(workspace.view.gestures.tool, Tool::box);
}

TEST_F(Scripted, ColoursThatACallerSetsWakeAnIdleWindow) {
  ASSERT_FALSE(app.needs_frame());
  Cloud same(engines.preferred(), workspace.cloud().source(), 0);
  workspace.set_rows(resolve({.color = ColorRequest{"name"}}, same));
  EXPECT_TRUE(app.needs_frame());
  run();
}

TEST_F(Scripted, CharactersThatNeedTheFontsLoadedAgainLeaveTheWindowOpen) {
  workspace.set_cloud({engines.preferred(), source_of("x,y,name\n0,0,5 €\n3,4,東京\n"), 0});
  for (const Row row : {0, 1}) {
    send(CursorMoved{workspace.view.to_px(workspace.cloud().points().position_of(row))});
    run();
    EXPECT_EQ(workspace.highlights.hover().value().row, row);
  }
  type("w");
  send(Typed{U'→'});
  run();
  EXPECT_TRUE(is_open);
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_F(Scripted, EveryQuickClickCountsWhereItWasMade) {
  const glm::dvec2 lasso_px = control_px("Lasso");
  click(control_px("No axes"));
  click(lasso_px);
  click(workspace.view.to_px({3, 4, 0}));
  send(CursorMoved{workspace.view.to_px({0, 0, 0})});
  run();
  EXPECT_EQ(workspace.view.gestures.tool, Tool::lasso);
  EXPECT_THAT(workspace.rows().pins, testing::ElementsAre(1));
  EXPECT_FALSE(workspace.shows_axes());
  EXPECT_EQ(workspace.highlights.hover().value().row, 0U);
}

TEST_F(Scripted, ATextBoxPastesAndCopiesThroughTheDisplay) {
  display.copied = "y > ";
  click(control_px("Filter:"));
  send(KeyPressed{"v", true});
  type("3");
  send(KeyPressed{"a", true});
  send(KeyPressed{"c", true});
  type("\n");
  run();
  EXPECT_EQ(workspace.rows().kept.count, 1U);
  EXPECT_EQ(display.copied, "y > 3");
  EXPECT_EQ(display.title, "points.csv - nearglow");
}

TEST_F(Scripted, AClickOnThePointsTakesTheKeyboardFromATextBox) {
  type("/q");
  click({200, 300});
  run();
  EXPECT_TRUE(is_open);
  type("q");
  run();
  EXPECT_FALSE(is_open);
}

TEST_F(Scripted, ATenthPinSaysThatTheOldestHasGone) {
  workspace.set_cloud({engines.preferred(), source_of(SceneChoice{.count = 20}), 0});
  for (Row row = 0; row < 10; ++row) {
    EXPECT_EQ(workspace.messages.notice, "");
    toggle_pin(workspace, row);
  }
  EXPECT_THAT(workspace.messages.notice, testing::HasSubstr("oldest pin"));
}

TEST(KeyMap, EveryCommandHasAKeyOfItsOwn) {
  std::set<Command> reached;
  for (const Binding& binding : key_map()) {
    for (const std::string_view key : binding.keys) {
      if (key.empty()) continue;
      const bool with_control = key.starts_with("Ctrl+");
      const bool with_shift = key.starts_with("Ctrl+Shift+");
      const Input input =
          key.size() == 1 ? Input(Typed{static_cast<char32_t>(key[0])})
                          : KeyPressed{std::string(key.substr(key.rfind('+') + 1)), with_control, with_shift};
      EXPECT_EQ(command_for(input), binding.command) << key;
      reached.insert(binding.command);
    }
  }
  EXPECT_EQ(reached.size(), static_cast<std::size_t>(Command::quit) + 1);
}

TEST(Pointer, WindowUnitsBecomeFramebufferPixels) {
  EXPECT_EQ(pixel_under({0, 0}, {800, 600}, {800, 600}), glm::dvec2(0.5, 0.5));
  EXPECT_EQ(pixel_under({100, 51}, {800, 600}, {1200, 900}), glm::dvec2(150.5, 76.5));
  EXPECT_EQ(pixel_under({799.75, 599.75}, {800, 600}, {1600, 1200}), glm::dvec2(1599.5, 1199.5));
}

}  // namespace
}  // namespace nearglow
