#pragma once

#include <string>
#include <vector>

#include "app/workspace/input.h"

namespace nearglow {

/// Input beyond this much, which only a flood reaches, is dropped.
inline constexpr std::size_t most_waiting_inputs = 100'000;

/// Where frames go and input comes from. Its OpenGL context is current when it has been made.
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
    bool is_busy = false;  ///< It has no room for a frame now. wait_for_input returns once it has.
  };
  virtual State state() const = 0;

  /// Takes back the user's closing of it.
  virtual void keep_open() {}

  /// The OpenGL framebuffer that frames are drawn to, and that present() shows.
  virtual unsigned framebuffer() const { return 0; }
  virtual void present() = 0;

  /// Gives the OpenGL context to the calling thread, or takes it away so that another thread can have it.
  virtual void make_current() const {}
  virtual void release_context() const {}

  virtual void set_title(const std::string& title) = 0;
  virtual void set_text_cursor(bool on) = 0;
  virtual std::string clipboard() const = 0;
  virtual void set_clipboard(const std::string& text) = 0;

  /// Is told of each file that the user has saved, who may be on another machine.
  virtual void offer_file(const std::string& /*path*/) {}
};

}  // namespace nearglow
