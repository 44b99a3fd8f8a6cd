#include "app/viewer_state.h"

#include <utility>

namespace nearglow {

Area Screen::stage() const {
  const glm::dvec2 size(size_px);
  return {{0, 0}, {size.x > 2 * panel_px ? size.x - panel_px : size.x, size.y}};
}

void ViewerState::show(const Overview& overview, bool keep_view) {
  overview_ = overview;
  if (!keep_view) frame(Framing::bulk);
}

void ViewerState::resize(const Screen& screen) {
  // A minimised window has no pixels, and should come back as it was.
  if (screen == screen_ || screen.size_px.x <= 0 || screen.size_px.y <= 0) return;
  const Screen old = std::exchange(screen_, screen);
  if (framing_ != Framing::by_user) return frame(framing_);
  view_.pan(glm::dvec2(screen.size_px - old.size_px) / 2.0);
}

void ViewerState::apply(const Input& input) {
  std::visit([this](const auto& event) { handle(event); }, input);
}

void ViewerState::pass_time(double seconds) {
  // After a pause in drawing, the scene carries on from where it was.
  constexpr double longest_step_seconds = 0.25;
  if (!settings.paused) scene_seconds += settings.speed * std::min(seconds, longest_step_seconds);
}

float ViewerState::point_size_px() const {
  const auto points = static_cast<float>(std::max<Row>(overview_.all.points, 1));
  const float by_count = std::clamp(3.4F * std::pow(10'000 / points, 0.25F), 1.0F, 8.0F);
  return screen_.scale * settings.point_size.value_or(by_count);
}

void ViewerState::frame(Framing framing) {
  framing_ = framing;
  view_ = View::fitting(framing == Framing::all ? overview_.all : overview_.bulk, screen_.stage());
}

void ViewerState::zoom(double notches, glm::dvec2 about_px) {
  constexpr double factor_per_notch = 1.25;
  view_.zoom(std::pow(factor_per_notch, notches), about_px);
  framing_ = Framing::by_user;
}

void ViewerState::handle(const CursorMoved& moved) {
  if (!drag_ || moved.px == drag_->last_px) return;
  view_.pan(moved.px - std::exchange(drag_->last_px, moved.px));
  framing_ = Framing::by_user;
}

void ViewerState::handle(const Pressed& pressed) {
  drag_ = {pressed.button, pressed.px};
}

void ViewerState::handle(const Released& released) {
  if (drag_ && drag_->button == released.button) drag_.reset();
}

void ViewerState::handle(const Scrolled& scrolled) {
  zoom(scrolled.notches, scrolled.px);
}

void ViewerState::handle(Command command) {
  switch (command) {
    case Command::fit:
      return frame(framing_ == Framing::bulk ? Framing::all : Framing::bulk);
    case Command::zoom_in:
      return zoom(1, cursor_px.value_or(screen_.stage().centre_px()));
    case Command::zoom_out:
      return zoom(-1, cursor_px.value_or(screen_.stage().centre_px()));
    case Command::pause:
      settings.paused = !settings.paused;
      return;
    case Command::toggle_panel:
      settings.show_panel = !settings.show_panel;
      return;
    case Command::quit:
      return;
  }
}

}  // namespace nearglow
