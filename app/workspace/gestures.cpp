#include "app/workspace/gestures.h"

#include <glm/geometric.hpp>

namespace nearglow {

std::optional<Gesture> Gestures::apply(const Input& input, double slack_px) {
  if (const auto* pressed = std::get_if<Pressed>(&input);
      pressed != nullptr && pressed->button == Button::left) {
    press_ = *pressed;
    path_px_ = {pressed->px};
    has_moved_ = false;
  }
  if (!press_) return std::nullopt;
  if (const auto* moved = std::get_if<CursorMoved>(&input)) {
    has_moved_ = has_moved_ || glm::distance(moved->px, press_->px) >= slack_px;
    if (moved->px != path_px_.back()) path_px_.push_back(moved->px);
  }
  const auto* released = std::get_if<Released>(&input);
  if (released == nullptr || released->button != Button::left) return std::nullopt;

  if (released->is_cancelled) {
    press_.reset();
    return std::nullopt;
  }

  std::optional<Gesture> gesture;
  if (!has_moved_ && !press_->again) gesture = Clicked{press_->px};
  if (std::vector<glm::dvec2> corners = outline_px(); corners.size() == 2 && tool == Tool::section) {
    gesture = Sliced{corners[0], corners[1]};
  } else if (corners.size() >= 3) {
    gesture = Enclosed{std::move(corners), press_->with_control ? Combine::subtract
                                           : press_->with_shift ? Combine::add
                                                                : Combine::replace};
  }
  press_.reset();
  return gesture;
}

std::vector<glm::dvec2> Gestures::outline_px() const {
  if (!press_ || !has_moved_ || tool == Tool::move) return {};
  if (tool == Tool::lasso) return path_px_;
  const glm::dvec2 from = path_px_.front();
  const glm::dvec2 to = path_px_.back();
  if (tool == Tool::section) return {from, to};
  return {from, {to.x, from.y}, to, {from.x, to.y}};
}

bool Gestures::abandon() {
  const bool had_one = !outline_px().empty();
  press_.reset();
  return had_one;
}

}  // namespace nearglow
