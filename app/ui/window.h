#pragma once

#include <memory>
#include <optional>

#include "app/ui/display.h"
#include "core/error.h"

struct GLFWcursor;
struct GLFWwindow;

namespace nearglow {

/// There is no display to open a window on.
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// The program's one window, through GLFW.
class Window final : public Display {
 public:
  /// With no size, it takes one that suits the display. Throws NoDisplay, or an Error if OpenGL is too old.
  explicit Window(std::optional<glm::ivec2> size);

  std::vector<Input> wait_for_input(double seconds) override;
  State state() const override;
  void keep_open() override;
  void present() override;
  void make_current() const override;
  void release_context() const override;
  void set_title(const std::string& title) override;
  void set_text_cursor(bool on) override;
  std::string clipboard() const override;
  void set_clipboard(const std::string& text) override;

  /// Asks the display server where the pointer is. Empty unless it is over the window.
  std::optional<glm::dvec2> ask_pointer_px() const;

  /// Whether present() waits for the display. It does at first, except on Wayland.
  void set_vsync(bool on) const;

 private:
  /// Ending GLFW also destroys its windows and cursors.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  void listen();
  void await_scale();
  void press(Button button, int modifiers);

  Library library_;
  GLFWwindow* window_ = nullptr;
  GLFWcursor* text_cursor_ = nullptr;
  bool shows_text_cursor_ = false;
  bool is_on_wayland_ = false;
  char us_character_ = 0;  ///< Of the key that was just pressed, whose character comes next.
  double refresh_seconds_ = 0;
  // Kept up to date by events, since asking for them takes a round trip to the display server.
  glm::ivec2 size_{0};
  glm::ivec2 size_px_{0};
  bool is_iconified_ = false;
  glm::dvec2 pointer_px_{0};
  /// The window has appeared, moved or changed, perhaps under the pointer, which then sends no event. The
  /// answer is an input, so a frame follows.
  bool must_ask_pointer_ = true;
  std::vector<Input> inputs_;
  Pressed last_press_{};
  double last_press_seconds_ = -1;
};

/// The centre of the pixel under a pointer at `position`, which is in the window's own units. Those are not
/// pixels on Wayland and macOS.
glm::dvec2 pixel_under(glm::dvec2 position, glm::ivec2 window_size, glm::ivec2 framebuffer_px);

}  // namespace nearglow
