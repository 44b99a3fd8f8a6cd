#include "app/ui/window.h"

#include <glad/gl.h>
// GLAD must come first, or this would bring in the system's OpenGL header.
#include <GLFW/glfw3.h>

#include <cctype>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <utility>

#include "app/render/image.h"
#include "assets/assets.h"
#include "core/system.h"
#include "core/view.h"

namespace nearglow {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason was given";
}

/// Letters and signs go by what was typed, so that they work on any keyboard layout.
std::optional<Command> command_for_character(unsigned character) {
  static const std::map<int, Command> commands{{'f', Command::fit},
                                               {' ', Command::pause},
                                               {'+', Command::zoom_in},
                                               {'=', Command::zoom_in},
                                               {'-', Command::zoom_out},
                                               {'1', Command::view_top},
                                               {'2', Command::view_front},
                                               {'3', Command::view_side},
                                               {'p', Command::toggle_perspective},
                                               {'h', Command::toggle_panel},
                                               {'a', Command::toggle_axes},
                                               {'t', Command::toggle_tooltip},
                                               {'?', Command::help},
                                               {'m', Command::pin},
                                               {'c', Command::copy_record},
                                               {'/', Command::find},
                                               {'n', Command::next_match},
                                               {'w', Command::filter},
                                               {']', Command::next_color},
                                               {'[', Command::previous_color},
                                               {'l', Command::lasso},
                                               {'b', Command::box},
                                               {'i', Command::invert_selection},
                                               {'z', Command::undo},
                                               {'e', Command::export_rows},
                                               {'s', Command::screenshot},
                                               {'y', Command::copy_window_command},
                                               {'r', Command::copy_render_command},
                                               {'o', Command::open},
                                               {'q', Command::quit}};
  const auto found =
      character < 128 ? commands.find(std::tolower(static_cast<int>(character))) : commands.end();
  return found != commands.end() ? std::optional(found->second) : std::nullopt;
}

/// Keys that type nothing, and letters with Control.
std::optional<Command> command_for_key(int key, int scancode, bool with_control) {
  if (key == GLFW_KEY_HOME) return Command::fit;
  if (key == GLFW_KEY_ESCAPE) return Command::cancel;
  if (key == GLFW_KEY_F1) return Command::help;
  static const std::map<std::string_view, Command> commands{
      {"a", Command::select_all}, {"c", Command::copy_record}, {"f", Command::find},
      {"o", Command::open},       {"q", Command::quit},        {"z", Command::undo}};
  const char* letter = with_control ? glfwGetKeyName(key, scancode) : nullptr;
  return letter != nullptr && commands.contains(letter) ? std::optional(commands.at(letter)) : std::nullopt;
}

glm::ivec2 usual_size() {
  glm::vec2 size(1360, 820);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room(0);
    glm::vec2 scale(1);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
    if (room.x > 0 && room.y > 0) size = glm::min(size * scale, 0.9F * glm::vec2(room));
  }
  return size;
}

}  // namespace

Window::Library::Library() {
  if (!has_display()) throw NoDisplay("there is no display");
  if (glfwInit() != GLFW_TRUE) throw NoDisplay("the display cannot be opened (" + last_glfw_error() + ")");
}

Window::Library::~Library() {
  glfwTerminate();
}

void Window::Destroy::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
}

Window::Window(std::optional<glm::ivec2> size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "nearglow");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "nearglow");
  const glm::ivec2 chosen = size ? *size : usual_size();
  window_.reset(glfwCreateWindow(chosen.x, chosen.y, "nearglow", nullptr, nullptr));
  if (!window_) throw Error("no window with OpenGL 3.3 could be opened: " + last_glfw_error());

  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) throw Error("OpenGL's functions could not be loaded");
  set_vsync(true);

  Image icon = decode_png(asset("assets/icon.png"));
  const GLFWimage image{icon.size.x, icon.size.y, &icon.pixels.front().r};
  glfwSetWindowIcon(handle(), 1, &image);
  listen();
}

Window::~Window() = default;

void Window::listen() {
  static constexpr auto self = [](GLFWwindow* window) {
    return static_cast<Window*>(glfwGetWindowUserPointer(window));
  };
  // Where the pointer was when an event happened, which may not be where it is by now.
  static constexpr auto event_px = [](const Window* window) {
    return window->last_moved_px_ ? *window->last_moved_px_ : window->cursor_px().value_or(glm::dvec2(0));
  };
  glfwSetWindowUserPointer(handle(), this);

  glfwGetWindowSize(handle(), &size_.x, &size_.y);
  glfwGetFramebufferSize(handle(), &size_px_.x, &size_px_.y);
  glfwSetWindowSizeCallback(handle(), [](GLFWwindow* window, int x, int y) { self(window)->size_ = {x, y}; });
  glfwSetFramebufferSizeCallback(handle(), [](GLFWwindow* window, int x, int y) {
    self(window)->size_px_ = {x, y};
  });
  glfwSetWindowIconifyCallback(
      handle(), [](GLFWwindow* window, int is) { self(window)->iconified_ = is == GLFW_TRUE; });
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
    self(window)->last_moved_px_ = self(window)->to_px({x, y});
    self(window)->inputs_.emplace_back(CursorMoved{*self(window)->last_moved_px_});
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int number, int action, int modifiers) {
    if (number > GLFW_MOUSE_BUTTON_MIDDLE) return;
    const Button button = number == GLFW_MOUSE_BUTTON_LEFT    ? Button::left
                          : number == GLFW_MOUSE_BUTTON_RIGHT ? Button::right
                                                              : Button::middle;
    if (action == GLFW_PRESS) return self(window)->press(button, event_px(self(window)), modifiers);
    self(window)->inputs_.emplace_back(Released{button});
  });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double /*sideways*/, double notches) {
    if (notches != 0) self(window)->inputs_.emplace_back(Scrolled{notches, event_px(self(window))});
  });
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    if (const auto command = command_for_character(character)) self(window)->inputs_.emplace_back(*command);
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    if (action != GLFW_PRESS || key == GLFW_KEY_UNKNOWN) return;
    const bool with_control = (modifiers & GLFW_MOD_CONTROL) != 0;
    self(window)->strokes_.push_back({key, with_control});
    if (const auto command = command_for_key(key, scancode, with_control))
      self(window)->inputs_.emplace_back(*command);
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) self(window)->inputs_.emplace_back(Dropped{paths[0]});
  });
}

void Window::press(Button button, glm::dvec2 px, int modifiers) {
  constexpr double double_click_seconds = 0.4;
  const bool again = button == last_press_.button && !last_press_.again &&
                     glfwGetTime() - last_press_seconds_ < double_click_seconds &&
                     glm::distance(px, last_press_.px) < 5 * display_scale();
  last_press_ = {button, px, (modifiers & GLFW_MOD_SHIFT) != 0, again,
                 (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) != 0};
  last_press_seconds_ = glfwGetTime();
  inputs_.emplace_back(last_press_);
}

void Window::set_title(const std::string& title) const {
  glfwSetWindowTitle(handle(), title.c_str());
}

void Window::copy_to_clipboard(const std::string& text) const {
  glfwSetClipboardString(handle(), text.c_str());
}

std::vector<Input> Window::wait_for_input(double seconds) {
  strokes_.clear();
  if (seconds <= 0) {
    glfwPollEvents();
  } else if (std::isinf(seconds)) {
    glfwWaitEvents();
  } else {
    glfwWaitEventsTimeout(seconds);
  }
  return std::exchange(inputs_, {});
}

std::optional<glm::dvec2> Window::cursor_px() const {
  if (glfwGetWindowAttrib(handle(), GLFW_HOVERED) != GLFW_TRUE) return std::nullopt;
  glm::dvec2 position;
  glfwGetCursorPos(handle(), &position.x, &position.y);
  const glm::dvec2 px = to_px(position);
  return Area{{0, 0}, size_px()}.contains(px) ? std::optional(px) : std::nullopt;
}

glm::dvec2 Window::to_px(glm::dvec2 position) const {
  return pixel_under(position, size_, size_px_);
}

float Window::display_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale > 0 ? scale : 1;
}

double Window::refresh_seconds() const {
  // The fastest monitor, since GLFW does not say which one a window is on.
  int hertz = 60;
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; ++i) {
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[i])) hertz = std::max(hertz, mode->refreshRate);
  }
  return 1.0 / hertz;
}

bool Window::is_minimised() const {
  return size_px_.x <= 0 || size_px_.y <= 0 || iconified_;
}

bool Window::should_close() const {
  return glfwWindowShouldClose(handle()) == GLFW_TRUE;
}

void Window::present() const {
  glfwSwapBuffers(handle());
}

void Window::make_current() const {
  if (glfwGetCurrentContext() != handle()) glfwMakeContextCurrent(handle());
}

void Window::set_vsync(bool on) const {
  make_current();
  glfwSwapInterval(on ? 1 : 0);
}

}  // namespace nearglow
