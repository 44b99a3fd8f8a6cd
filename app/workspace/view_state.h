#pragma once

#include <array>
#include <glm/trigonometric.hpp>
#include <optional>
#include <string>
#include <variant>

#include "app/workspace/gestures.h"
#include "app/workspace/time/playback.h"
#include "core/camera.h"
#include "core/extent.h"
#include "core/section.h"
#include "core/view.h"

namespace nearglow {

/// How much of the window's right side the panel takes, with its margins, at display scale 1.
inline constexpr float panel_strip_width = 316;

/// The same for the timeline, at the bottom.
inline constexpr float timeline_strip_height = 58;

/// The framebuffer, and its layout.
struct Viewport {
  /// The smallest pictures that have room for these, at display scale 1.
  static constexpr glm::dvec2 least_for_axes{280, 200};
  static constexpr glm::dvec2 least_for_legend{480, 160};
  static constexpr glm::dvec2 least_for_title{60, 100};

  glm::ivec2 size_px{0};
  float scale = 1;         ///< The display's, for the size of points and text.
  float panel_px = 0;      ///< How much of the right side the panel takes.
  glm::vec2 gutter_px{0};  ///< How much of the left side and the bottom the axes take.
  float legend_px = 0;     ///< And the legend, beside the panel.
  float title_px = 0;      ///< How much of the top the title takes.
  int legend_columns = 1;
  float timeline_px = 0;  ///< How much of the bottom the timeline takes.

  /// All but the timeline and the panel, unless that leaves too little.
  Area picture() const;
  /// Where the data belongs: that, without the axes, the legend and the title.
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

enum class Theme { dark, light };
inline constexpr std::array theme_names{"dark", "light"};

/// What surrounds the points.
struct Figure {
  Theme theme = Theme::dark;
  std::string title;
  bool shows_legend = true;
  std::optional<bool>
      shows_names;  ///< Of categories, on their clusters. Empty shows only those of annotations.
};

/// A View for 2D data, and a Camera for 3D.
using Viewpoint = std::variant<View, Camera>;

/// What the user said about where to look. Whatever is left empty is guessed from the data.
struct CameraSpec {
  std::optional<UpAxis> up;
  std::optional<Side> side;
  std::optional<double> vertical_scale;
  bool orthographic = false;
  std::optional<Pose> pose;

  std::optional<Aspect> aspect;  ///< These two are for 2D, and the others for 3D.
  std::optional<Bounds> bounds;
};

/// How one 3D point lies from another.
struct Incline {
  double run;  ///< The horizontal distance.
  double rise;

  double degrees() const { return glm::degrees(std::atan2(rise, run)); }
};

/// How the points are looked at: camera, viewport, look, clock, cursor and tool. It needs no window or
/// engine.
class ViewState {
 public:
  Look look;
  Figure figure;
  Gestures gestures;
  std::optional<Form> form;          ///< Empty chooses by the number of points.
  std::optional<bool> show_axes;     ///< Empty shows them for all but scenes.
  std::optional<bool> show_tooltip;  ///< Empty shows it for points that are still.
  bool paused = false;               ///< This and the next two are for scenes.
  float speed = 1;
  double scene_seconds = 0;
  Playback playback;
  std::optional<glm::dvec2> pointer_px;  ///< From the last input.
  bool pointer_is_covered = false;       ///< By the panel, the legend or the window's edge.

  /// The pointer, while it is over the points.
  std::optional<glm::dvec2> cursor_px() const { return pointer_is_covered ? std::nullopt : pointer_px; }

  const Viewport& viewport() const { return viewport_; }
  const Extent& extent() const { return extent_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  const View& view_2d() const { return std::get<View>(viewpoint_); }
  /// Null in 2D.
  const Camera* camera() const { return std::get_if<Camera>(&viewpoint_); }

  /// The stretch of the camera that the points were first shown with.
  const Point& first_stretch() const { return first_stretch_; }

  /// Frames new points from `viewpoint`: at the spec's pose or bounds, or else around their robust bounds.
  void show(Extent extent, const Viewpoint& viewpoint, const CameraSpec& spec = {});
  /// Takes new points, and leaves the view as it is.
  void set_extent(Extent extent);

  /// Goes to these bounds in 2D or this pose in 3D, or with neither fits the points.
  void look_at(const std::optional<Bounds>& bounds, const std::optional<Pose>& pose);

  /// Whether it frames all points or all but the outliers, and does that again for the present extent.
  bool is_fitted() const { return framing_ == Framing::robust_bounds || framing_ == Framing::all; }
  void fit_again() { frame(framing_); }

  bool is_moved_by_user() const { return framing_ == Framing::by_user; }
  /// Goes on from where another view of the same space is, in the middle of a drag too.
  void continue_from(const ViewState& other);

  /// Takes a camera whose settings were changed, and fits it again unless the user has moved it.
  void adjust(const Camera& camera);

  /// These do nothing in 2D.
  void look_from(Side side);
  void toggle_perspective();

  /// Fits the view again.
  void set_aspect(Aspect aspect);

  /// Frames the robust bounds or, if they are framed already, the outliers too.
  void fit() { frame(framing_ == Framing::robust_bounds ? Framing::all : Framing::robust_bounds); }
  /// Frames some of the points or, if they are framed already, the robust bounds.
  void fit_part(const Bounds& part);

  /// In 3D, looks at a section side on, without perspective. `inside` bounds its points. If the section has
  /// only been moved by `step`, the view follows it and keeps what the user has changed.
  void look_at_section(const Section& section, const Bounds& inside,
                       std::optional<Point> step = std::nullopt);

  /// Goes back to the view from before the first of those. If there was none, it frames all points.
  void leave_section();
  /// Makes the present 3D view the one that leave_section() returns to.
  void keep_view_for_section();

  /// `target` is the point that a 3D view zooms toward.
  void zoom(double notches, glm::dvec2 about_px, const std::optional<Point>& target);

  /// Brings a point to the middle of the plot area.
  void centre_on(const Point& point);

  /// Moves the view with something that has moved by `step`.
  void shift(const Point& step);

  /// In 3D, turns about the up axis.
  void turn(double degrees);
  /// Backs a fitted 3D view away until the points stay in it through a whole turn.
  void make_room_to_turn();

  bool is_dragging() const { return drag_.has_value(); }

  /// A view that the user has not moved is fitted again; any other keeps its centre.
  void resize(const Viewport& viewport);

  /// Follows the pointer. `target` is the point that the input is aimed at, which a 3D view zooms toward or
  /// pivots on.
  void apply(const Input& input, const std::optional<Point>& target = std::nullopt);

  /// Moves a scene on by the time between two frames.
  void pass_time(double seconds);

  /// Not finite for a point behind the camera.
  glm::dvec2 to_px(const Point& point) const;
  Projection projection() const;

  /// The diameter of a point in the framebuffer. Unless the user has set it, it follows from the view and the
  /// extent alone, and so is the same on every engine.
  float point_size_px() const;

  /// Empty in 2D, and if the level axes do not share a unit.
  std::optional<Incline> incline(const Point& from, const Point& to) const;

  /// The colours of points that have no others.
  HeightColors height_colors() const;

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

  Viewport viewport_;
  Extent extent_;
  Viewpoint viewpoint_;
  Point first_stretch_{1.0};
  double spacing_ = 0;  ///< See surface_spacing.
  Bounds part_;
  std::vector<Point> part_outline_;
  std::optional<std::pair<Viewpoint, Framing>> before_section_;
  CameraSpec spec_;
  Framing framing_ = Framing::robust_bounds;
  std::optional<Drag> drag_;
};

}  // namespace nearglow
