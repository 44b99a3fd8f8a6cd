#include "app/ui/window.h"

#include <glad/gl.h>
// GLAD must come first, or this would bring in the system's OpenGL header.
#include <GLFW/glfw3.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "app/render/image.h"
#include "app/ui/glfw_keys.h"
#include "assets/assets.h"
#include "core/stopwatch.h"
#include "core/system.h"

namespace nearglow {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason was given";
}

/// Of the fastest monitor, since GLFW does not say which one a window is on.
double shortest_refresh_seconds() {
  int hertz = 60;
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (int i = 0; i < count; ++i) {
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[i])) hertz = std::max(hertz, mode->refreshRate);
  }
  return 1.0 / hertz;
}

/// GLFW 3.4's name, which earlier releases ignore. The desktop entry is matched by it.
constexpr int wayland_app_id_hint = 0x00026001;

/// At display scale 1.
constexpr glm::vec2 usual_window_px(1360, 820);
constexpr glm::vec2 least_window_px(400, 240);

float monitor_scale() {
  float scale = 1;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) glfwGetMonitorContentScale(monitor, &scale, nullptr);
  return scale > 0 ? scale : 1;
}

glm::vec2 usual_size_px() {
  glm::ivec2 room(0);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
  const glm::vec2 size = usual_window_px * monitor_scale();
  return room.x > 0 && room.y > 0 ? glm::min(size, 0.9F * glm::vec2(room)) : size;
}

/// Only there does a window not know its place. GLFW 3.3 has no call that names the platform.
bool is_on_wayland(GLFWwindow* window) {
  glfwGetError(nullptr);
  glfwGetWindowPos(window, nullptr, nullptr);
  return glfwGetError(nullptr) != GLFW_NO_ERROR;
}

}  // namespace

Window::Library::Library() {
  if (!has_display()) throw NoDisplay("there is no display");
  if (glfwInit() != GLFW_TRUE) throw NoDisplay("the display cannot be opened (" + last_glfw_error() + ")");
}

Window::Library::~Library() {
  glfwTerminate();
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
  glfwWindowHintString(wayland_app_id_hint, "nearglow");
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  const glm::ivec2 wanted_px = size ? *size : glm::ivec2(usual_size_px());
  window_ = glfwCreateWindow(wanted_px.x, wanted_px.y, "nearglow", nullptr, nullptr);
  if (window_ == nullptr) throw Error("no window with OpenGL 3.3 could be opened: " + last_glfw_error());

  is_on_wayland_ = is_on_wayland(window_);
  // Wayland's window sizes are logical, and the compositor multiplies them by the scale.
  const float px_per_unit = is_on_wayland_ ? monitor_scale() : 1;
  const glm::ivec2 wanted = glm::ceil(glm::vec2(wanted_px) / px_per_unit);
  const glm::ivec2 least = glm::min(glm::ivec2(least_window_px * monitor_scale() / px_per_unit), wanted);
  if (wanted != wanted_px) glfwSetWindowSize(window_, wanted.x, wanted.y);
  glfwSetWindowSizeLimits(window_, least.x, least.y, GLFW_DONT_CARE, GLFW_DONT_CARE);

  glfwMakeContextCurrent(window_);
  if (gladLoadGL(glfwGetProcAddress) == 0) throw Error("OpenGL's functions could not be loaded");
  set_vsync(true);

  Image icon = decode_png(asset("assets/icon.png"));
  const GLFWimage image{icon.size.x, icon.size.y, &icon.pixels.front().r};
  glfwSetWindowIcon(window_, 1, &image);
  text_cursor_ = glfwCreateStandardCursor(GLFW_IBEAM_CURSOR);
  refresh_seconds_ = shortest_refresh_seconds();
  glfwShowWindow(window_);
  glfwGetWindowSize(window_, &size_.x, &size_.y);
  glfwGetFramebufferSize(window_, &size_px_.x, &size_px_.y);
  listen();
  if (px_per_unit > 1) await_scale();
}

void Window::await_scale() {
  // The compositor gives a window its scale only once it has shown a frame.
  glClear(GL_COLOR_BUFFER_BIT);
  present();
  for (const Stopwatch watch; size_px_ == size_ && watch.seconds() < 0.5;) {
    glfwWaitEventsTimeout(0.05);
  }
}

void Window::listen() {
  static constexpr auto self = [](GLFWwindow* window) -> Window& {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
  };
  static constexpr auto moved = [](GLFWwindow* window) -> Window& {
    self(window).must_ask_pointer_ = true;
    return self(window);
  };
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowPosCallback(window_, [](GLFWwindow* window, int, int) { moved(window); });
  glfwSetWindowSizeCallback(window_,
                            [](GLFWwindow* window, int x, int y) { moved(window).size_ = glm::ivec2(x, y); });
  glfwSetFramebufferSizeCallback(
      window_, [](GLFWwindow* window, int x, int y) { moved(window).size_px_ = glm::ivec2(x, y); });
  glfwSetWindowIconifyCallback(
      window_, [](GLFWwindow* window, int is) { moved(window).is_iconified_ = is == GLFW_TRUE; });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { moved(window); });
  glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float, float) { moved(window); });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int) { moved(window); });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    Window& own = self(window);
    own.pointer_px_ = pixel_under({x, y}, own.size_, own.size_px_);
    own.inputs_.emplace_back(CursorMoved{own.pointer_px_});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int number, int action, int modifiers) {
    if (number > GLFW_MOUSE_BUTTON_MIDDLE) return;
    const auto button = static_cast<Button>(number);
    if (action == GLFW_PRESS) return self(window).press(button, modifiers);
    self(window).inputs_.emplace_back(Released{button});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double sideways, double notches) {
    self(window).inputs_.emplace_back(Scrolled{notches, self(window).pointer_px_, sideways});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    self(window).inputs_.emplace_back(Typed{character, std::exchange(self(window).us_character_, 0)});
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    const bool with_shift = (modifiers & GLFW_MOD_SHIFT) != 0;
    self(window).us_character_ = action == GLFW_RELEASE ? '\0' : us_character(key, with_shift);
    if (action == GLFW_RELEASE || key == GLFW_KEY_UNKNOWN) return;
    const bool with_control = (modifiers & GLFW_MOD_CONTROL) != 0;
    const KeyPressed pressed{key_name(key, scancode, with_control), with_control, with_shift,
                             action == GLFW_REPEAT};
    if (!pressed.name.empty()) self(window).inputs_.emplace_back(pressed);
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) self(window).inputs_.emplace_back(Dropped{std::vector<std::string>(paths, paths + count)});
  });
}

void Window::press(Button button, int modifiers) {
  constexpr double double_click_seconds = 0.4;
  const bool again = button == last_press_.button && !last_press_.again &&
                     glfwGetTime() - last_press_seconds_ < double_click_seconds &&
                     glm::distance(pointer_px_, last_press_.px) < 5 * state().scale;
  last_press_ = {button, pointer_px_, (modifiers & GLFW_MOD_SHIFT) != 0, again,
                 (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) != 0};
  last_press_seconds_ = glfwGetTime();
  inputs_.emplace_back(last_press_);
}

std::vector<Input> Window::wait_for_input(double seconds) {
  if (seconds <= 0 || must_ask_pointer_) {
    glfwPollEvents();
  } else {
    std::isinf(seconds) ? glfwWaitEvents() : glfwWaitEventsTimeout(seconds);
  }
  if (std::exchange(must_ask_pointer_, false)) {
    const std::optional<glm::dvec2> px = ask_pointer_px();
    pointer_px_ = px.value_or(pointer_px_);
    px ? inputs_.emplace_back(CursorMoved{*px}) : inputs_.emplace_back(CursorLeft{});
  }
  return std::exchange(inputs_, {});
}

std::optional<glm::dvec2> Window::ask_pointer_px() const {
  if (glfwGetWindowAttrib(window_, GLFW_HOVERED) != GLFW_TRUE) return std::nullopt;
  glm::dvec2 position;
  glfwGetCursorPos(window_, &position.x, &position.y);
  return pixel_under(position, size_, size_px_);
}

Display::State Window::state() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return {size_px_, scale > 0 ? scale : 1, refresh_seconds_,
          size_px_.x <= 0 || size_px_.y <= 0 || is_iconified_, glfwWindowShouldClose(window_) == GLFW_TRUE};
}

void Window::keep_open() {
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  glfwRequestWindowAttention(window_);
  if (is_iconified_) glfwRestoreWindow(window_);
}

void Window::present() {
  glfwSwapBuffers(window_);
}

void Window::set_title(const std::string& title) {
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::set_text_cursor(bool on) {
  if (on != std::exchange(shows_text_cursor_, on)) glfwSetCursor(window_, on ? text_cursor_ : nullptr);
}

std::string Window::clipboard() const {
  const char* text = glfwGetClipboardString(window_);
  return text != nullptr ? text : "";
}

void Window::set_clipboard(const std::string& text) {
  glfwSetClipboardString(window_, text.c_str());
}

void Window::make_current() const {
  if (glfwGetCurrentContext() != window_) glfwMakeContextCurrent(window_);
}

void Window::release_context() const {
  glfwMakeContextCurrent(nullptr);
}

void Window::set_vsync(bool on) const {
  make_current();
  // On Wayland a swap that waits would block for as long as the window is hidden, and none tears.
  glfwSwapInterval(on && !is_on_wayland_ ? 1 : 0);
}

glm::dvec2 pixel_under(glm::dvec2 position, glm::ivec2 window_size, glm::ivec2 framebuffer_px) {
  return glm::floor(position * glm::dvec2(framebuffer_px) / glm::dvec2(glm::max(window_size, 1))) + 0.5;
}

}  // namespace nearglow
