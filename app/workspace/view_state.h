#pragma once

#include <optional>
#include <variant>

#include "app/workspace/gestures.h"
#include "core/camera.h"
#include "core/extent.h"
#include "core/view.h"

namespace nearglow {

/// The framebuffer that the viewer draws to.
struct Viewport {
  glm::ivec2 size_px{0};
  float scale = 1;         ///< The display's, for the size of points and text.
  float panel_px = 0;      ///< How much of the right side the panel takes.
  glm::vec2 gutter_px{0};  ///< How much of the left side and the bottom the axes take.
  float legend_px = 0;     ///< And the legend, beside the panel.

  /// All but the panel, unless that leaves too little.
  Area picture() const;
  /// Where the data belongs: that, without the axes and the legend.
  Area plot_area() const;
  bool operator==(const Viewport&) const = default;
};

/// How the points look. The panel edits it directly.
struct Look {
  std::optional<float> point_size;  ///< The diameter, before the display's scale. Empty chooses one.
  float fade_seconds = 1;
  float resting_brightness = 0.5F;
  float lighting = 1;  ///< The strength of eye-dome lighting in 3D.
};

/// A View for 2D data, and a Camera for 3D.
using Viewpoint = std::variant<View, Camera>;

/// Where to look at first, if not at the bulk of the data.
struct Outlook {
  Aspect aspect = Aspect::same_unit;
  std::optional<Bounds> bounds;  ///< In 2D.
  std::optional<Pose> pose;      ///< In 3D.
};

/// Everything that decides what a frame shows. It takes input and time, and needs no window or engine.
class ViewState {
 public:
  Look look;
  Gestures gestures;
  bool show_panel = true;
  bool show_help = false;
  std::optional<bool> show_axes;     ///< Empty shows them for files.
  std::optional<bool> show_tooltip;  ///< Empty shows it for points that are still.
  bool paused = false;
  float speed = 1;
  double scene_seconds = 0;
  std::optional<glm::dvec2> cursor_px;  ///< Empty off the window and over the panel.

  const Viewport& screen() const { return screen_; }
  const Extent& extent() const { return extent_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  const View& view() const { return std::get<View>(viewpoint_); }
  /// Null in 2D.
  const Camera* camera() const { return std::get_if<Camera>(&viewpoint_); }

  /// The stretch of the camera that the points were first shown with.
  const Point& first_stretch() const { return first_stretch_; }

  /// Takes new points, and frames them from `viewpoint`. With none, the view stays as it is.
  void show(Extent extent, const std::optional<Viewpoint>& viewpoint, const Outlook& outlook = {});

  /// Takes a camera whose settings were changed, and fits it again unless the user has moved it.
  void adjust(const Camera& camera);

  Aspect aspect() const { return outlook_.aspect; }
  /// Fits the view again.
  void set_aspect(Aspect aspect);

  /// Frames some of the points, or the bulk if it has just done that.
  void fit_part(const Bounds& part);

  /// Brings a point to the middle of the stage.
  void centre_on(const Point& point);

  bool is_dragging() const { return drag_.has_value(); }

  /// A view that the user has not moved is fitted again; any other keeps its centre.
  void resize(const Viewport& screen);

  /// `target` is the point that the input is aimed at, which a 3D view zooms toward or pivots on.
  void apply(const Input& input, const std::optional<Point>& target = std::nullopt);

  /// Moves a scene on by the time between two frames.
  void pass_time(double seconds);

  /// Not finite for a point behind the camera.
  glm::dvec2 to_px(const Point& point) const;
  Projection projection() const;

  /// The diameter of a point in the framebuffer.
  float point_size_px() const;

 private:
  enum class Framing { robust_bounds, all, part, given, by_user };

  struct Drag {
    Button button;
    bool orbits;
    glm::dvec2 last_px;
  };

  void frame(Framing framing);
  void drag_to(glm::dvec2 px);
  void press(const Pressed& pressed, const std::optional<Point>& target);
  void zoom(double notches, glm::dvec2 about_px, const std::optional<Point>& target);
  void obey(Command command, const std::optional<Point>& target);
  void look_from(Side side);

  Viewport screen_;
  Extent extent_;
  Viewpoint viewpoint_;
  Point first_stretch_{1.0};
  Bounds part_;
  Outlook outlook_;
  Framing framing_ = Framing::robust_bounds;
  std::optional<Drag> drag_;
};

}  // namespace nearglow
