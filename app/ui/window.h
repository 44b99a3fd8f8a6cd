#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/workspace/input.h"
#include "core/error.h"

struct GLFWwindow;

namespace nearglow {

/// There is no display to open a window on.
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// The program's one window, with an OpenGL context that is current for as long as it lives.
class Window {
 public:
  /// With no size, it takes one that suits the display. Throws NoDisplay, or an Error if OpenGL is too old.
  explicit Window(std::optional<glm::ivec2> size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return window_.get(); }
  void set_title(const std::string& title) const;
  void copy_to_clipboard(const std::string& text) const;

  /// What the user did since the last call. Waits up to `seconds` for anything to happen, or for ever if that
  /// is infinite.
  std::vector<Input> wait_for_input(double seconds);

  /// The keys that went down in the last wait, by GLFW's numbers. They may be up again already.
  struct Stroke {
    int key;
    bool with_control;
  };
  const std::vector<Stroke>& strokes() const { return strokes_; }

  /// Where the pointer is now, if it is over the window. It asks, since a pointer that has not moved sends no
  /// event.
  std::optional<glm::dvec2> cursor_px() const;

  glm::ivec2 size_px() const { return size_px_; }
  float display_scale() const;
  double refresh_seconds() const;
  bool is_minimised() const;
  bool should_close() const;

  void present() const;

  /// For a caller that has used another OpenGL context since.
  void make_current() const;

  /// Whether present() waits for the display. It does at first.
  void set_vsync(bool on) const;

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };

  void listen();
  void press(Button button, glm::dvec2 px, int modifiers);
  glm::dvec2 to_px(glm::dvec2 position) const;

  Library library_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
  // Kept up to date by events, since asking for them takes a trip to the display server.
  glm::ivec2 size_{0};
  glm::ivec2 size_px_{0};
  bool iconified_ = false;
  std::vector<Input> inputs_;
  std::vector<Stroke> strokes_;
  std::optional<glm::dvec2> last_moved_px_;
  Pressed last_press_{};
  double last_press_seconds_ = -1;
};

}  // namespace nearglow
