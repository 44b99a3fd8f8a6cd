// The whole program, panel and all, on a display that a script stands in for.
#pragma once

#include <gmock/gmock.h>

#include "app/render/gl/offscreen.h"
#include "app/ui/app.h"
#include "tests/support/process.h"
#include "tests/support/sources.h"

namespace nearglow {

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

  bool has_control(const std::string& label) {
    return std::ranges::count(app.controls(), label, &Control::label) > 0;
  }

  /// Until a window would go to sleep.
  void run() {
    do {
      workspace.jobs.wait(0.01);
      is_open = app.step(0);
    } while (is_open && app.needs_frame());
  }

  ScriptedDisplay display;
  Engines engines{Backend::cpu};
  Workspace workspace{engines};
  App app{display, workspace};
  bool is_open = true;
};

}  // namespace nearglow
