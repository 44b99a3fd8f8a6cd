#pragma once

#include "core/bounds.h"
#include "core/projection.h"

namespace nearglow {

/// A rectangle of the framebuffer.
struct Area {
  glm::dvec2 corner_px{0};
  glm::dvec2 size_px{1};

  glm::dvec2 centre_px() const { return corner_px + size_px / 2.0; }
  bool contains(glm::dvec2 px) const {
    const glm::dvec2 inside = px - corner_px;
    return inside.x >= 0 && inside.y >= 0 && inside.x < size_px.x && inside.y < size_px.y;
  }
  bool operator==(const Area&) const = default;
};

/// How the scales of a 2D view's two axes are related.
enum class Aspect {
  equal,
  free,       ///< Each axis fills its side.
  same_unit,  ///< Equal, unless that would draw the data as a line.
  any_units   ///< Equal only if the data has about the shape of the screen.
};

/// The 2D pan and zoom. One data point, the anchor, is pinned to a framebuffer position. Panning changes only
/// that position, so it loses no precision however far the data lies from zero.
class View {
 public:
  /// Fits `bounds` in `area`. `margin` is a fraction of the area, on each side.
  static View fitting(const Bounds& bounds, const Area& area, Aspect aspect = Aspect::same_unit,
                      double margin = 0.04);

  void pan(glm::dvec2 step_px) { anchor_px_ += step_px; }

  /// Magnifies by `factor`, and keeps what is under `about_px` there.
  void zoom(double factor, glm::dvec2 about_px);

  glm::dvec2 to_px(const Point& point) const {
    return anchor_px_ + (glm::dvec2(point) - anchor_) * px_per_unit_;
  }
  Point to_data(glm::dvec2 px) const;

  /// A probe at `px` that measures distances in pixels.
  Probe probe(glm::dvec2 px) const;

  Projection projection(glm::ivec2 screen_px) const;

  /// Pixels per unit along x and y, both positive.
  glm::dvec2 magnification() const { return glm::abs(px_per_unit_); }

  bool operator==(const View&) const = default;

 private:
  glm::dvec2 anchor_{0};
  glm::dvec2 anchor_px_{0};
  glm::dvec2 px_per_unit_{1, -1};
  double zoom_ = 1;  ///< Since the view was fitted.
};

}  // namespace nearglow
