#pragma once

#include <string>
#include <vector>

#include "app/workspace/input.h"

namespace nearglow {

/// Where frames go and input comes from. Its OpenGL context is current for as long as it lives.
class Display {
 public:
  virtual ~Display() = default;

  /// What the user did since the last call. Waits up to `seconds` for anything to happen, or for ever if that
  /// is infinite. It may wake with nothing, and gives at least one input if the window must be redrawn.
  virtual std::vector<Input> wait_for_input(double seconds) = 0;

  struct State {
    glm::ivec2 size_px{0};
    float scale = 1;
    double refresh_seconds = 0;
    bool is_hidden = false;
    bool is_closed = false;
  };
  virtual State state() const = 0;

  /// Takes back the user's closing of it.
  virtual void keep_open() {}

  /// The OpenGL framebuffer that frames are drawn to, and that present() shows.
  virtual unsigned framebuffer() const { return 0; }
  virtual void present() = 0;

  virtual void set_title(const std::string& title) = 0;
  virtual void set_text_cursor(bool on) = 0;
  virtual std::string clipboard() const = 0;
  virtual void set_clipboard(const std::string& text) = 0;
};

}  // namespace nearglow
