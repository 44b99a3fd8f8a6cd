#include "tests/app/desktop.h"

#include <sstream>
#include <thread>

// Xlib's macros would break the headers above.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace nearglow {
namespace {

using Connection = std::unique_ptr<Display, decltype(&XCloseDisplay)>;

Connection connect(const std::string& display) {
  Connection connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  if (!connection) throw std::runtime_error("cannot open the display " + display);
  return connection;
}

std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

}  // namespace

void Desktop::SetUp() {
  if (!is_installed("xdotool")) GTEST_SKIP() << "xdotool is not installed";
  if (const char* named = std::getenv("NEARGLOW_TEST_DISPLAY")) {
    display = named;
  } else {
    if (!is_installed("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
    server.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24",
                                            "-nolisten", "tcp", "-noreset"});
    ASSERT_TRUE(eventually([&] { return server->out().ends_with('\n'); })) << server->err();
    display = ":" + first_line(server->out());
  }
  set_display_scale(1);
  xdotool({"mousemove", "1919", "1079"});
}

void Desktop::TearDown() {
  if (!program) return;
  if (HasFailure()) std::cerr << program->out() << program->err();
  program.reset();
}

void Desktop::open(const std::vector<std::string>& arguments) {
  launch(arguments);
  if (!eventually([&] { return !last_event("ready").is_null(); })) throw std::runtime_error("no first frame");
}

void Desktop::launch(const std::vector<std::string>& arguments) {
  const char* backend = std::getenv("NEARGLOW_REQUIRE_GPU") != nullptr ? "cuda" : "auto";
  // Mesa's GLX driver leaks, and is unloaded before a suppression could name it.
  std::vector<std::string> command{"-C",
                                   folder.path(),
                                   "ASAN_OPTIONS=detect_leaks=0",
                                   "DISPLAY=" + display,
                                   "WAYLAND_DISPLAY=",
                                   "NEARGLOW_REPORT_CONTROLS=1",
                                   "XDG_STATE_HOME=" + folder.path("state"),
                                   nearglow_program(),
                                   "--events",
                                   "--backend",
                                   backend};
  command.insert(command.end(), arguments.begin(), arguments.end());
  program.emplace(command);
  window = first_line(xdotool({"search", "--sync", "--onlyvisible", "--class", "nearglow"}));
}

std::string Desktop::xdotool(std::vector<std::string> arguments) const {
  std::replace(arguments.begin(), arguments.end(), std::string("WINDOW"), window);
  arguments.insert(arguments.begin(), {"DISPLAY=" + display, "timeout", "30", "xdotool"});
  const Outcome outcome = Process(arguments).finish();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

void Desktop::move_mouse(glm::ivec2 px) const {
  xdotool({"mousemove", "--window", "WINDOW", "--", std::to_string(px.x), std::to_string(px.y)});
}

void Desktop::click(glm::ivec2 px) const {
  move_mouse(px);
  xdotool({"sleep", "0.2", "mousedown", "1", "sleep", "0.2", "mouseup", "1", "sleep", "0.2"});
}

glm::ivec2 Desktop::control_px(const std::string& label) const {
  std::optional<glm::ivec2> found;
  const auto is_shown = [&] {
    nlohmann::json event = last_event("controls");
    for (const nlohmann::json& control : event["controls"]) {
      const std::string text = control.at("label");
      if (text == label || (!found && text.starts_with(label)))
        found.emplace(control.at("centre_px").at(0).get<int>(), control.at("centre_px").at(1).get<int>());
      if (text == label) break;
    }
    return found.has_value();
  };
  if (!eventually(is_shown)) throw std::runtime_error("no control is labelled " + label);
  return found.value();
}

void Desktop::drag(glm::ivec2 from_px, glm::ivec2 to_px, int button) const {
  move_mouse(from_px);
  xdotool({"mousedown", std::to_string(button)});
  move_mouse(to_px);
  xdotool({"mouseup", std::to_string(button)});
}

void Desktop::press(const std::string& key) const {
  xdotool({"windowfocus", "WINDOW", "keydown", key, "sleep", "0.2", "keyup", key});
}

void Desktop::type_into(const std::string& key, const std::string& text) const {
  press(key);
  xdotool({"key", "ctrl+a", "type", text});
  press("Return");
}

std::string Desktop::clipboard() const {
  return Process({"DISPLAY=" + display, "timeout", "30", "xclip", "-out", "-selection", "clipboard"})
      .finish()
      .out;
}

void Desktop::drop(const std::string& path) const {
  const Connection x = connect(display);
  const auto atom = [&](const char* name) { return XInternAtom(x.get(), name, False); };
  const ::Window target = std::stoul(window);
  const ::Window source = XCreateSimpleWindow(x.get(), XDefaultRootWindow(x.get()), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x.get(), atom("XdndSelection"), source, CurrentTime);

  // The XDND protocol, in its version 5: offer a list of files, drop it, and hand it over when asked.
  const auto send = [&](const char* message, unsigned long second, unsigned long third) {
    XEvent event{};
    event.xclient = {.type = ClientMessage, .window = target, .message_type = atom(message), .format = 32};
    event.xclient.data.l[0] = static_cast<long>(source);
    event.xclient.data.l[1] = static_cast<long>(second);
    event.xclient.data.l[2] = static_cast<long>(third);
    XSendEvent(x.get(), target, False, NoEventMask, &event);
  };
  send("XdndEnter", 5 << 24, atom("text/uri-list"));
  send("XdndDrop", 0, CurrentTime);

  XEvent event{};
  ASSERT_TRUE(eventually([&] { return XCheckTypedEvent(x.get(), SelectionRequest, &event) == True; }));
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string list = "file://" + path + "\r\n";
  XChangeProperty(x.get(), request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property};
  XSendEvent(x.get(), request.requestor, False, NoEventMask, &event);
  EXPECT_TRUE(eventually([&] { return XCheckTypedEvent(x.get(), ClientMessage, &event) == True; }));
}

void Desktop::set_display_scale(double scale) const {
  const Connection x = connect(display);
  const std::string resources = "Xft.dpi: " + std::to_string(std::lround(96 * scale)) + "\n";
  XChangeProperty(x.get(), XDefaultRootWindow(x.get()), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(resources.data()),
                  static_cast<int>(resources.size()));
}

Image Desktop::screenshot() const {
  const Connection x = connect(display);
  const ::Window id = std::stoul(window);
  XWindowAttributes shape;
  XGetWindowAttributes(x.get(), id, &shape);
  XImage* grabbed = XGetImage(x.get(), id, 0, 0, shape.width, shape.height, AllPlanes, ZPixmap);
  Image image{{shape.width, shape.height}};
  for (int y = 0; y < shape.height; ++y) {
    for (int column = 0; column < shape.width; ++column) {
      const unsigned long rgb = XGetPixel(grabbed, column, y);
      image.pixels.emplace_back(rgb >> 16, rgb >> 8, rgb, 255);
    }
  }
  XDestroyImage(grabbed);
  return image;
}

nlohmann::json Desktop::last_event(const std::string& kind) const {
  const std::string out = program->out();
  std::istringstream lines(out.substr(0, out.rfind('\n') + 1));
  nlohmann::json last;
  for (std::string line; std::getline(lines, line);) {
    if (nlohmann::json event = nlohmann::json::parse(line); event.at("event") == kind)
      last = std::move(event);
  }
  return last;
}

nlohmann::json Desktop::wait_for_hover(const nlohmann::json& row) const {
  nlohmann::json hover;
  const auto arrived = [&] {
    hover = last_event("hover");
    return hover.is_null() ? row.is_null() : hover.at("row") == row;
  };
  if (!eventually(arrived))
    throw std::runtime_error("no hover on row " + row.dump() + "; the last was " + hover.dump());
  return hover;
}

nlohmann::json Desktop::next_event(const std::string& kind, const std::function<void()>& action) const {
  const std::size_t start = program->out().size();
  action();
  const auto arrived = [&] {
    const std::string out = program->out();
    return out.find(R"({"event":")" + kind + '"', start) != std::string::npos && out.ends_with('\n');
  };
  if (!eventually(arrived)) throw std::runtime_error("no " + kind + " event");
  return last_event(kind);
}

bool Desktop::falls_asleep() const {
  return eventually([&] {
    const long before = program->cpu_ticks();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return program->cpu_ticks() == before;
  });
}

int brightness(const Image& image, glm::ivec2 px) {
  const Image::Pixel pixel = image.at(px);
  return pixel.r + pixel.g + pixel.b;
}

}  // namespace nearglow
