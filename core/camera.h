#pragma once

#include <optional>
#include <span>

#include "core/view.h"

namespace nearglow {

/// Which way is up in the data.
struct UpAxis {
  int axis = 2;
  bool reversed = false;

  Point vector() const;
  bool operator==(const UpAxis&) const = default;
};

enum class Side { oblique, top, front, side };

struct Pose {
  Point pivot;
  double distance;  ///< From the pivot, in stretched units.
  double yaw_degrees;
  double pitch_degrees;
};

/// An orbit camera for 3D data. Its pivot is always at the centre of the plot area.
class Camera {
 public:
  UpAxis up;
  Point stretch{1.0};  ///< Per-axis scale, for axes with different units.
  bool perspective = true;

  /// The viewport: the camera points at its centre, and its height sets the field of view.
  void set_plot_area(const Area& plot_area) { plot_area_ = plot_area; }

  /// Pivots on the middle of `bounds`, from just far enough to see all of `outline`.
  void fit(const Bounds& bounds, std::span<const Point> outline);

  void look_from(Side side);

  /// Looks level, with `rightward` running to the right.
  void look_across(const Point& rightward);

  Pose pose() const;
  void set_pose(const Pose& pose);
  void orbit(glm::dvec2 step_px);
  void turn(double radians);
  void shift(const Point& step) { pivot_ += step; }
  void pan(glm::dvec2 step_px) { move_pivot({-step_px / magnification(), 0}); }

  /// Zooms about `about_px`, which stays fixed on screen. The zoom centre is at the depth of `target`, so the
  /// camera never passes through it, or at the pivot's depth if there is no target.
  void zoom(double factor, glm::dvec2 about_px, const std::optional<Point>& target);

  /// Makes `point` the pivot, preserving the view direction and the point's depth.
  void pivot_on(const Point& point);

  /// Not finite for a point behind the camera.
  glm::dvec2 to_px(const Point& point) const;

  /// The point at the pivot's depth that is drawn at `px`.
  Point to_data(glm::dvec2 px) const;

  /// Its columns are right, down and forward, in stretched units.
  glm::dmat3 axes() const;

  /// Pixels per unit of stretched data, at the pivot's depth.
  double magnification() const { return focal_px() / distance_; }

  Projection projection(glm::ivec2 screen_px) const;

  bool operator==(const Camera&) const = default;

 private:
  double focal_px() const { return 1.5 * plot_area_.size_px.y; }  // About 37 degrees from top to bottom.

  /// To camera space, relative to the pivot and in stretched units.
  Point seen(const Point& point) const { return ((point - pivot_) * stretch) * axes(); }
  void move_pivot(const Point& seen_step);

  Area plot_area_;
  Point pivot_{0.0};
  double distance_ = 1;
  double yaw_ = 0;
  double pitch_ = 0;
  Point fitted_pivot_{0.0};
  double fitted_distance_ = 1;
};

}  // namespace nearglow
