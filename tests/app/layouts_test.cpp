// Real keys on other keyboard layouts, and text in other scripts, in a real window.
#include <gmock/gmock.h>

#include "tests/app/desktop.h"

namespace nearglow {
namespace {

class Layouts : public Desktop {
 protected:
  /// X11's codes for the keys in these places of a US keyboard.
  static constexpr const char* key_1 = "10";
  static constexpr const char* key_q = "24";
  static constexpr const char* key_w = "25";
  static constexpr const char* key_a = "38";
  static constexpr const char* key_z = "52";
  static constexpr const char* key_control = "37";

  void SetUp() override {
    Desktop::SetUp();
    if (!is_installed("setxkbmap")) GTEST_SKIP() << "setxkbmap is not installed";
  }
  void TearDown() override {
    if (!IsSkipped()) use_layout("us");
    Desktop::TearDown();
  }

  void use_layout(const std::string& name) const {
    // The first faked key makes its keyboard the current one, which is then the one that gets the layout.
    xdotool({"key", "Shift_L"});
    ASSERT_EQ(Process({"DISPLAY=" + display, "setxkbmap", name}).finish().status, 0);
  }

  void press_with_control(const char* code) const {
    xdotool({"keydown", key_control, "key", code, "keyup", key_control});
  }

  /// Selects all rows, replaces a box's text and quits, with the keys that the layout has for A, W and Q.
  void expect_shortcuts(const std::string& layout, const char* a, const char* w, const char* q) {
    use_layout(layout);
    open({folder.write("two.csv", "x,y\n0,0\n1,1\n")});
    xdotool({"windowfocus", "--sync", "WINDOW"});
    EXPECT_EQ(next_event("select", [&] { press_with_control(a); })["count"], 2);
    xdotool({"key", w, q, key_1});
    press_with_control(a);
    xdotool({"key", "BackSpace", "Return"});
    press_with_control(q);
    EXPECT_EQ(program->finish().status, 0);
  }
};

TEST_F(Layouts, Russian) {
  expect_shortcuts("ru", key_a, key_w, key_q);
}

TEST_F(Layouts, Greek) {
  expect_shortcuts("gr", key_a, key_w, key_q);
}

TEST_F(Layouts, French) {
  expect_shortcuts("fr", key_q, key_z, key_a);
}

TEST_F(Layouts, TheDigitsNeedNoShiftAndAPlainLetterQuits) {
  use_layout("fr");
  open({folder.write("cube.csv", "x,y,z\n0,0,0\n1,2,3\n5,1,1\n"), "--up", "z"});
  xdotool({"windowfocus", "--sync", "WINDOW"});
  ASSERT_TRUE(falls_asleep());
  const Image before = screenshot();
  xdotool({"key", key_1});
  EXPECT_TRUE(eventually([&] { return screenshot().pixels != before.pixels; }));
  use_layout("gr");
  xdotool({"key", key_q});
  EXPECT_EQ(program->finish().status, 0);
}

TEST_F(Layouts, OtherScriptsInALegendATooltipAndAFilesNameLeaveTheWindowOpen) {
  open({folder.write("価格 €.csv", "x,y,name\n0,0,5 €\n1,1,東京\n"), "--color", "name", "--size", "900x600"});
  move_mouse({100, 500});
  wait_for_hover(0);
  move_mouse({370, 50});
  wait_for_hover(1);
  EXPECT_TRUE(falls_asleep());
  press("q");
  EXPECT_EQ(program->finish().status, 0);
}

}  // namespace
}  // namespace nearglow
