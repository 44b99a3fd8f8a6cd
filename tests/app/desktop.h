#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/render/image.h"
#include "tests/support/process.h"

namespace nearglow {

/// A test of the real program in a real window, on a virtual display of its own, with the real mouse.
/// NEARGLOW_TEST_DISPLAY names another display to use, such as one whose OpenGL runs on a GPU.
class Desktop : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Starts nearglow with --events in the scratch folder, and waits for its first frame.
  void open(const std::vector<std::string>& arguments);

  /// The same, but waits only for the window.
  void launch(const std::vector<std::string>& arguments);

  /// Runs xdotool. "WINDOW" stands for nearglow's window.
  std::string xdotool(std::vector<std::string> arguments) const;

  /// Places are pixels of the window.
  void move_mouse(glm::ivec2 px) const;
  void click(glm::ivec2 px) const;
  /// Clicks the control that control_px finds.
  void click_on(const std::string& label) const { click(control_px(label)); }
  void drag(glm::ivec2 from_px, glm::ivec2 to_px, int button = 1) const;
  void press(const std::string& key) const;

  /// Waits for the first control whose label is `label` or else starts with it, and returns its centre.
  glm::ivec2 control_px(const std::string& label) const;

  /// Presses the key that leads to a text box, and enters `text` in place of what is there.
  void type_into(const std::string& key, const std::string& text) const;

  /// Needs xclip.
  std::string clipboard() const;

  /// Drops a file on the window, as a file manager does.
  void drop(const std::string& path) const;

  /// Sets the display's scale for windows opened from now on.
  void set_display_scale(double scale) const;

  Image screenshot() const;

  /// The newest event of a kind, or null.
  nlohmann::json last_event(const std::string& kind) const;

  /// Waits until the last hover event names `row`, which may be null, and returns it.
  nlohmann::json wait_for_hover(const nlohmann::json& row) const;

  /// Does something, and waits for the event that it causes.
  nlohmann::json next_event(const std::string& kind, const std::function<void()>& action) const;

  /// Whether the program stops using the processor for half a second.
  bool falls_asleep() const;

  ScratchFolder folder;
  std::string display;
  std::optional<Process> server;
  std::optional<Process> program;
  std::string window;
};

/// The sum of a pixel's red, green and blue.
int brightness(const Image& image, glm::ivec2 px);

}  // namespace nearglow
