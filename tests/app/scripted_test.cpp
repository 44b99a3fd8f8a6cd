// The whole program, panel and all, on a display that a script stands in for.
#include <gmock/gmock.h>

#include "app/render/gl/offscreen.h"
#include "app/ui/app.h"
#include "app/ui/key_map.h"
#include "app/ui/window.h"
#include "tests/support/process.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

struct ScriptedDisplay final : Display {
  std::vector<Input> wait_for_input(double /*seconds*/) override { return std::exchange(inputs, {}); }
  State state() const override { return {.size_px = target.size_px()}; }
  GLuint framebuffer() const override { return target.framebuffer(); }
  void present() override {}
  void set_title(const std::string& text) override { title = text; }
  void set_text_cursor(bool /*on*/) override {}
  std::string clipboard() const override { return copied; }
  void set_clipboard(const std::string& text) override { copied = text; }

  OffscreenContext context;
  GlTarget target{{800, 760}, GL_RGBA8};
  std::vector<Input> inputs;
  std::string title;
  std::string copied;
};

/// All that a test sends between two calls of run() arrives within one frame, as on a very slow machine.
class Scripted : public testing::Test {
 protected:
  Scripted() {
    workspace.set_cloud({engines.preferred(), source_of("x,y,name\n0,0,Ann\n3,4,Bo\n6,0,Quin\n"), 0});
    run();
  }

  void send(const Input& input) { display.inputs.push_back(input); }

  void type(std::string_view text) {
    for (const char sign : text) {
      send(sign == '\n'   ? Input(KeyPressed{"Enter"})
           : sign == '\b' ? Input(KeyPressed{"Backspace"})
                          : Typed{static_cast<char32_t>(sign)});
    }
  }

  void click(glm::dvec2 px) {
    send(CursorMoved{px});
    send(Pressed{Button::left, px});
    send(Released{Button::left});
  }

  glm::dvec2 control_px(const std::string& label) {
    const auto found = std::ranges::find_if(app.controls(),
                                            [&](const Control& one) { return one.label.starts_with(label); });
    if (found == app.controls().end()) throw std::runtime_error("no control is labelled " + label);
    return found->centre_px;
  }

  /// Until a window would go to sleep.
  void run() {
    do {
      workspace.jobs.wait(1);
      is_open = app.step(0);
    } while (is_open && app.needs_frame());
  }

  ScriptedDisplay display;
  Engines engines{Backend::cpu};
  Workspace workspace{engines};
  App app{display, workspace};
  bool is_open = true;
};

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
  workspace.set_rows(resolve({.color = ColorRequest{"name"}}, workspace.cloud()));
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

TEST(KeyMap, EveryCommandHasAKeyOfItsOwn) {
  std::set<Command> reached;
  for (const Binding& binding : key_map()) {
    for (const std::string_view key : binding.keys) {
      if (key.empty()) continue;
      const bool with_control = key.starts_with("Ctrl+");
      const Input input = key.size() == 1
                              ? Input(Typed{static_cast<char32_t>(key[0])})
                              : KeyPressed{std::string(key.substr(with_control ? 5 : 0)), with_control};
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
