#include "core/camera.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace nearglow {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr double fit_margin = 0.05;

/// Zoom limits, as multiples of the distance chosen by fit().
constexpr double least_distance = 1e-10;
constexpr double most_distance = 1e6;

/// As a fraction of the distance to the pivot.
constexpr float near_plane = 1e-4F;

}  // namespace

Point UpAxis::vector() const {
  Point up(0.0);
  up[axis] = reversed ? -1 : 1;
  return up;
}

glm::dmat3 Camera::axes() const {
  const Point east = up.axis == 0 ? Point(0, 1, 0) : Point(1, 0, 0);
  const Point north = glm::cross(up.vector(), east);
  const Point right = std::cos(yaw_) * east - std::sin(yaw_) * north;
  const Point forward =
      std::cos(pitch_) * (std::cos(yaw_) * north + std::sin(yaw_) * east) - std::sin(pitch_) * up.vector();
  return {right, glm::cross(forward, right), forward};
}

void Camera::move_pivot(const Point& seen_step) {
  if (const Point moved = pivot_ + axes() * seen_step / stretch; is_finite(moved)) pivot_ = moved;
}

void Camera::fit(const Bounds& bounds, std::span<const Point> outline) {
  pivot_ = bounds.points > 0 ? bounds.centre() : Point(0.0);
  const glm::dvec2 reach = plot_area_.size_px * (0.5 - fit_margin) / focal_px();
  distance_ = 0;
  for (const Point& point : outline) {
    const Point place = seen(point);
    const double across = std::max(std::abs(place.x) / reach.x, std::abs(place.y) / reach.y);
    // The second term keeps even points on the view axis well in front of the camera.
    const double needed = std::max(perspective ? across - place.z : across, 1.2 * std::abs(place.z));
    if (needed > distance_) distance_ = needed;
  }
  distance_ = distance_ > 0 ? std::clamp(distance_, 1e-290, 1e300) : 1;
  fitted_pivot_ = pivot_;
  fitted_distance_ = distance_;
}

void Camera::look_from(Side side) {
  yaw_ = side == Side::oblique ? 0.45 : side == Side::side ? -quarter_turn : 0;
  pitch_ = side == Side::oblique ? 0.5 : side == Side::top ? quarter_turn : 0;
}

void Camera::look_across(const Point& rightward) {
  look_from(Side::front);
  const Point along = (rightward * stretch) * axes();
  yaw_ = std::atan2(-along.z, along.x);
}

Point Camera::to_data(glm::dvec2 px) const {
  return pivot_ + axes() * Point((px - plot_area_.centre_px()) / magnification(), 0) / stretch;
}

Pose Camera::pose() const {
  return {pivot_, distance_, glm::degrees(yaw_), glm::degrees(pitch_)};
}

void Camera::set_pose(const Pose& pose) {
  pivot_ = pose.pivot;
  distance_ = std::clamp(pose.distance, least_distance * fitted_distance_, most_distance * fitted_distance_);
  yaw_ = glm::radians(pose.yaw_degrees);
  pitch_ = std::clamp(glm::radians(pose.pitch_degrees), -quarter_turn, quarter_turn);
}

void Camera::orbit(glm::dvec2 step_px) {
  const glm::dvec2 angles = step_px * (2 * quarter_turn / plot_area_.size_px.y);
  turn(angles.x);
  pitch_ = std::clamp(pitch_ + angles.y, -quarter_turn, quarter_turn);
}

void Camera::turn(double radians) {
  yaw_ = std::remainder(yaw_ + radians, 4 * quarter_turn);
}

void Camera::zoom(double factor, glm::dvec2 about_px, const std::optional<Point>& target) {
  const double shrink =
      std::clamp(distance_ / factor, least_distance * fitted_distance_, most_distance * fitted_distance_) /
      distance_;
  const double beyond_pivot = target && distance_ + seen(*target).z > 0 ? seen(*target).z : 0;
  const double spread = (perspective ? distance_ + beyond_pivot : distance_) / focal_px();
  // Scaling the camera and pivot about a point keeps that point on the same pixel.
  move_pivot(Point((about_px - plot_area_.centre_px()) * spread, beyond_pivot) * (1 - shrink));
  distance_ *= shrink;
}

void Camera::pivot_on(const Point& point) {
  if (const double depth = distance_ + seen(point).z; perspective && depth > 0) distance_ = depth;
  pivot_ = point;
}

glm::dvec2 Camera::to_px(const Point& point) const {
  const Point place = seen(point);
  const double depth = perspective ? distance_ + place.z : distance_;
  return depth > 0 ? plot_area_.centre_px() + glm::dvec2(place) / depth * focal_px() : glm::dvec2(NAN);
}

Projection Camera::projection(glm::ivec2 screen_px) const {
  const glm::dmat3 toward = axes();
  Lens lens{toward[0] * focal_px(),   toward[1] * focal_px(), toward[2], plot_area_.centre_px(), near_plane,
            perspective ? 1.0F : 0.0F};
  // Eye-space offsets are in units of the pivot distance, so they fit float32 for any data.
  Probe origin{.origin = pivot_, .scale = stretch / distance_};
  if (perspective) {
    origin.origin_low = -toward[2] * distance_ / stretch;
  } else {
    // Orthographic zoom does not move the eye, so keep the near plane well clear of the fitted data.
    lens.near = -to_float((8 * fitted_distance_ + std::abs(seen(fitted_pivot_).z)) / distance_);
  }
  return {origin, screen_px, lens};
}

}  // namespace nearglow
