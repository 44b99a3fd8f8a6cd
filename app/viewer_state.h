#pragma once

#include <optional>

#include "app/input.h"
#include "core/overview.h"
#include "core/view.h"

namespace nearglow {

/// The framebuffer that the viewer draws to.
struct Screen {
  glm::ivec2 size_px{0};
  float scale = 1;     ///< The display's, for the size of points and text.
  float panel_px = 0;  ///< How much of the right side the panel takes.

  /// Where the data belongs: beside the panel, unless that leaves too little.
  Area stage() const;
  bool operator==(const Screen&) const = default;
};

/// What the user can set. The panel edits it directly.
struct Settings {
  bool paused = false;
  float speed = 1;
  std::optional<float> point_size;  ///< The diameter, before the display's scale. Empty chooses it by count.
  float fade_seconds = 1;
  float resting_brightness = 0.5F;
  bool show_panel = true;
};

/// Everything that decides what a frame shows. It takes input and time, and needs no window or engine.
class ViewerState {
 public:
  Settings settings;
  std::optional<glm::dvec2> cursor_px;  ///< Empty off the window and over the panel.
  double scene_seconds = 0;

  const View& view() const { return view_; }
  const Screen& screen() const { return screen_; }
  const Overview& overview() const { return overview_; }
  bool is_dragging() const { return drag_.has_value(); }

  /// Takes new points. Unless `keep_view`, it frames them.
  void show(const Overview& overview, bool keep_view);

  /// A view that the user has not moved is fitted again; any other keeps its centre and scale.
  void resize(const Screen& screen);

  void apply(const Input& input);

  /// Moves a scene on by the time between two frames.
  void pass_time(double seconds);

  /// The diameter of a point in the framebuffer.
  float point_size_px() const;

 private:
  enum class Framing { bulk, all, by_user };

  struct Drag {
    Button button;
    glm::dvec2 last_px;
  };

  void frame(Framing framing);
  void zoom(double notches, glm::dvec2 about_px);
  void handle(const CursorMoved& moved);
  void handle(const Pressed& pressed);
  void handle(const Released& released);
  void handle(const Scrolled& scrolled);
  void handle(Command command);

  Screen screen_;
  Overview overview_;
  View view_;
  Framing framing_ = Framing::bulk;
  std::optional<Drag> drag_;
};

}  // namespace nearglow
