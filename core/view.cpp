#include "core/view.h"

namespace nearglow {
namespace {

constexpr double least_zoom = 1e-6;
constexpr double most_zoom = 1e13;

/// These keep every scale finite and above zero at any zoom.
constexpr double least_scale = 1e-307;
constexpr double most_scale = 1e290;

/// Once the best-fit scales of x and y differ by more than this ratio, each axis gets its own.
double most_unequal(Aspect aspect) {
  return aspect == Aspect::equal       ? HUGE_VAL
         : aspect == Aspect::free      ? 1
         : aspect == Aspect::same_unit ? 50
                                       : 3;
}

}  // namespace

View View::fitting(const Bounds& bounds, const Area& area, Aspect aspect, double margin) {
  const glm::dvec2 half_size = bounds.points > 0 ? glm::dvec2(bounds.half_size()) : glm::dvec2(0);
  const glm::dvec2 room_px = glm::max(area.size_px, 1.0) * (0.5 - margin);
  const glm::dvec2 fit = glm::clamp(room_px / half_size, least_scale, most_scale);

  glm::dvec2 scale(std::min(fit.x, fit.y));
  if (half_size == glm::dvec2(0)) {
    scale = glm::dvec2(std::min(room_px.x, room_px.y));
  } else if (half_size.x > 0 && half_size.y > 0 && std::max(fit.x, fit.y) > most_unequal(aspect) * scale.x) {
    scale = fit;
  }

  View view;
  view.anchor_ = bounds.points > 0 ? glm::dvec2(bounds.centre()) : glm::dvec2(0);
  view.anchor_px_ = area.centre_px();
  view.px_per_unit_ = {scale.x, -scale.y};
  return view;
}

void View::zoom(double factor, glm::dvec2 about_px) {
  factor = std::clamp(zoom_ * factor, least_zoom, most_zoom) / zoom_;
  // Re-anchor at the double nearest the cursor, so that anchor_px_ stays small and precise.
  if (const Point under_cursor = to_data(about_px); is_finite(under_cursor)) {
    anchor_px_ = to_px(under_cursor);
    anchor_ = under_cursor;
  }
  anchor_px_ = about_px + (anchor_px_ - about_px) * factor;
  px_per_unit_ *= factor;
  zoom_ *= factor;
}

Point View::to_data(glm::dvec2 px) const {
  const Probe place = probe(px);
  return place.origin + place.origin_low;
}

Probe View::probe(glm::dvec2 px) const {
  return {.origin = {anchor_, 0},
          .scale = {px_per_unit_, px_per_unit_.x},
          .origin_low = {(px - anchor_px_) / px_per_unit_, 0}};
}

Projection View::projection(glm::ivec2 screen_px) const {
  // Relative to the framebuffer's corner: after a long pan, anchor_px_ is too large for a float.
  return {probe({0, 0}), screen_px};
}

}  // namespace nearglow
