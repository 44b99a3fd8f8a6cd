#include "app/workspace/view_state.h"

#include <utility>

namespace nearglow {
namespace {

std::vector<Point> corners_of(const Bounds& bounds) {
  std::vector<Point> corners;
  for (int corner = 0; corner < 8 && bounds.points > 0; ++corner) {
    corners.emplace_back(((corner & 1) != 0 ? bounds.max : bounds.min).x,
                         ((corner & 2) != 0 ? bounds.max : bounds.min).y,
                         ((corner & 4) != 0 ? bounds.max : bounds.min).z);
  }
  return corners;
}

/// Large enough to close the gaps in a scanned surface of about the size of the robust bounds.
float solid_size_px(const Extent& extent, const Camera& camera) {
  const Point size_px = extent.robust_bounds.half_size() * camera.stretch * camera.magnification() * 2.0;
  const double area_px = size_px.x * size_px.y + size_px.y * size_px.z + size_px.z * size_px.x;
  // Where most points crowd into a small part of the bounds, that part sets the size.
  const double points =
      static_cast<double>(std::max<Row>(extent.all.points, 1)) * std::max(1.0, extent.clumping / 8);
  return to_float(1.25 * std::sqrt(area_px / points));
}

}  // namespace

Area Viewport::picture() const {
  const glm::dvec2 size = glm::max(size_px, 1);
  return {{0, 0}, {size.x > 2 * panel_px ? size.x - panel_px : size.x, size.y - timeline_px}};
}

Area Viewport::plot_area() const {
  return {{gutter_px.x, title_px},
          picture().size_px - glm::dvec2(gutter_px.x + legend_px, gutter_px.y + title_px)};
}

void ViewState::show(Extent extent, const Viewpoint& viewpoint, const CameraSpec& spec) {
  viewpoint_ = viewpoint;
  if (camera() != nullptr) first_stretch_ = camera()->stretch;
  set_extent(std::move(extent));
  before_section_.reset();
  drag_.reset();
  spec_ = spec;
  look_at(spec.bounds, spec.pose);
}

void ViewState::look_at(const std::optional<Bounds>& bounds, const std::optional<Pose>& pose) {
  spec_.bounds = bounds;
  spec_.pose = pose;
  frame(bounds || pose ? Framing::given : Framing::robust_bounds);
}

void ViewState::set_extent(Extent extent) {
  extent_ = std::move(extent);
  spacing_ = camera() != nullptr ? surface_spacing(extent_, first_stretch_) : 0;
}

void ViewState::continue_from(const ViewState& other) {
  const Viewport own = std::exchange(viewport_, other.viewport_);
  viewpoint_ = other.viewpoint_;
  first_stretch_ = other.first_stretch_;
  framing_ = Framing::by_user;
  drag_ = other.drag_;
  set_extent(std::move(extent_));
  resize(own);
}

void ViewState::set_aspect(Aspect aspect) {
  spec_.aspect = aspect;
  frame(Framing::robust_bounds);
}

void ViewState::fit_part(const Bounds& part) {
  const bool is_framed = framing_ == Framing::part && part.min == part_.min && part.max == part_.max;
  part_ = part;
  part_outline_ = corners_of(part);
  frame(is_framed ? Framing::robust_bounds : Framing::part);
}

void ViewState::look_at_section(const Section& section, const Bounds& inside, std::optional<Point> step) {
  auto* camera = std::get_if<Camera>(&viewpoint_);
  if (camera == nullptr) return;
  if (!before_section_) keep_view_for_section();
  if (step && framing_ == Framing::by_user) return camera->pivot_on(camera->pose().pivot + *step);

  const Bounds& heights = inside.points > 0 ? inside : extent_.robust_bounds;
  part_ = {};
  part_outline_.clear();
  for (const glm::dvec2 end : {section.from, section.to}) {
    for (const Point& limit : {heights.min, heights.max}) {
      part_.add(part_outline_.emplace_back(section.point_at(end, limit[section.up_axis])));
    }
  }
  camera->perspective = false;
  camera->look_across(section.point_at(section.to - section.from, 0));
  frame(Framing::part);
}

void ViewState::keep_view_for_section() {
  before_section_ = {viewpoint_, framing_ == Framing::robust_bounds ? framing_ : Framing::by_user};
}

void ViewState::leave_section() {
  const auto before = std::exchange(before_section_, std::nullopt);
  if (!before) return camera() != nullptr ? frame(Framing::robust_bounds) : void();
  Camera camera = std::get<Camera>(before->first);
  camera.set_plot_area(viewport_.plot_area());
  framing_ = before->second;
  adjust(camera);
}

void ViewState::centre_on(const Point& point) {
  if (auto* camera = std::get_if<Camera>(&viewpoint_)) {
    camera->pivot_on(point);
  } else {
    std::get<View>(viewpoint_).pan(viewport_.plot_area().centre_px() - to_px(point));
  }
  framing_ = Framing::by_user;
}

void ViewState::shift(const Point& step) {
  if (step == Point(0.0) || !is_finite(step)) return;
  if (auto* camera = std::get_if<Camera>(&viewpoint_)) {
    camera->shift(step);
  } else {
    const glm::dvec2 centre_px = viewport_.plot_area().centre_px();
    std::get<View>(viewpoint_).pan(centre_px - to_px(view_2d().to_data(centre_px) + step));
  }
  framing_ = Framing::by_user;
}

void ViewState::turn(double degrees) {
  std::get<Camera>(viewpoint_).turn(glm::radians(degrees));
  framing_ = Framing::by_user;
}

void ViewState::make_room_to_turn() {
  if (framing_ == Framing::given || framing_ == Framing::by_user) return;
  auto& camera = std::get<Camera>(viewpoint_);
  Pose widest = camera.pose();
  constexpr int views = 36;
  for (int view = 0; view < views; ++view) {
    camera.turn(glm::radians(360.0 / views));
    frame(framing_);
    widest.distance = std::max(widest.distance, camera.pose().distance);
  }
  camera.set_pose(widest);
  framing_ = Framing::by_user;
}

void ViewState::adjust(const Camera& camera) {
  viewpoint_ = camera;
  if (framing_ == Framing::given) framing_ = Framing::by_user;
  if (framing_ != Framing::by_user) frame(framing_);
}

void ViewState::resize(const Viewport& viewport) {
  // A minimised window has no pixels, and should come back as it was.
  if (viewport == viewport_ || viewport.size_px.x <= 0 || viewport.size_px.y <= 0) return;
  const Viewport old = std::exchange(viewport_, viewport);
  if (framing_ != Framing::by_user) return frame(framing_);
  if (auto* camera = std::get_if<Camera>(&viewpoint_)) return camera->set_plot_area(viewport.plot_area());
  std::get<View>(viewpoint_).pan(glm::dvec2(viewport.size_px - old.size_px) / 2.0);
}

void ViewState::apply(const Input& input, const std::optional<Point>& target) {
  if (const auto* moved = std::get_if<CursorMoved>(&input)) return drag_to(pointer_px.emplace(moved->px));
  if (std::holds_alternative<CursorLeft>(input)) return pointer_px.reset();
  if (const auto* pressed = std::get_if<Pressed>(&input)) return press(*pressed, target);
  if (const auto* scrolled = std::get_if<Scrolled>(&input); scrolled != nullptr && scrolled->notches != 0)
    return zoom(scrolled->notches, scrolled->px, target);
  const auto* released = std::get_if<Released>(&input);
  if (released != nullptr && drag_ && drag_->button == released->button) drag_.reset();
}

void ViewState::pass_time(double seconds) {
  // After a pause in drawing, the scene carries on from where it was.
  constexpr double longest_step_seconds = 0.25;
  if (!paused) scene_seconds += speed * std::min(seconds, longest_step_seconds);
}

glm::dvec2 ViewState::to_px(const Point& point) const {
  return std::visit([&](const auto& viewpoint) { return viewpoint.to_px(point); }, viewpoint_);
}

Projection ViewState::projection() const {
  return std::visit([&](const auto& viewpoint) { return viewpoint.projection(viewport_.size_px); },
                    viewpoint_);
}

float ViewState::point_size_px() const {
  if (look.point_size) return viewport_.scale * *look.point_size;
  if (camera() != nullptr) {
    // Discs of this size cover over nine tenths of a surface that was sampled at random.
    const float closing_px = to_float(1.8 * spacing_ * camera()->magnification());
    return std::fmax(std::fmax(1.0F, std::fmin(closing_px, 32 * viewport_.scale)),
                     std::fmin(solid_size_px(extent_, *camera()), 6.5F * viewport_.scale));
  }
  // About how many would be in view if they were evenly spread.
  const glm::dvec2 screens = glm::dvec2(extent_.robust_bounds.half_size()) * view_2d().magnification() * 2.0 /
                             viewport_.plot_area().size_px;
  const float points = to_float(static_cast<double>(std::max<Row>(extent_.all.points, 1)) /
                                (std::fmax(screens.x, 1) * std::fmax(screens.y, 1)));
  return std::max(1.0F, viewport_.scale * std::min(3.4F * std::pow(10'000 / points, 0.25F), 8.0F));
}

std::optional<Incline> ViewState::incline(const Point& from, const Point& to) const {
  if (camera() == nullptr) return std::nullopt;
  const Section level{.up_axis = camera()->up.axis};
  if (const glm::dvec2 stretch = level.level_part(camera()->stretch); stretch.x != stretch.y)
    return std::nullopt;
  const glm::dvec2 run = level.level_part(to - from);
  return Incline{std::hypot(run.x, run.y), glm::dot(to - from, camera()->up.vector())};
}

HeightColors ViewState::height_colors() const {
  if (camera() == nullptr) return {};
  const UpAxis up = camera()->up;
  const double low = extent_.robust_bounds.min[up.axis];
  const double high = extent_.robust_bounds.max[up.axis];
  if (high == low) return {up.axis, low - 1, 0.5};
  return {up.axis, up.reversed ? high : low, (up.reversed ? -1 : 1) / (high - low)};
}

void ViewState::frame(Framing framing) {
  framing_ = framing;
  const Bounds& bounds = framing == Framing::all    ? extent_.all
                         : framing == Framing::part ? part_
                                                    : extent_.robust_bounds;
  const Aspect aspect = spec_.aspect.value_or(Aspect::same_unit);
  if (auto* camera = std::get_if<Camera>(&viewpoint_)) {
    camera->set_plot_area(viewport_.plot_area());
    const bool has_outline = &bounds == &extent_.robust_bounds && !extent_.outline.empty();
    camera->fit(bounds, framing == Framing::part ? part_outline_
                        : has_outline            ? extent_.outline
                                                 : corners_of(bounds));
    if (framing == Framing::given && spec_.pose) camera->set_pose(*spec_.pose);
  } else if (framing == Framing::given && spec_.bounds) {
    viewpoint_ = View::fitting(*spec_.bounds, viewport_.plot_area(), aspect, 0);
  } else {
    viewpoint_ = View::fitting(bounds, viewport_.plot_area(), aspect);
  }
}

void ViewState::drag_to(glm::dvec2 px) {
  if (!drag_ || px == drag_->last_px) return;
  const glm::dvec2 step_px = px - std::exchange(drag_->last_px, px);
  if (drag_->orbits) {
    std::get<Camera>(viewpoint_).orbit(step_px);
  } else {
    std::visit([&](auto& viewpoint) { viewpoint.pan(step_px); }, viewpoint_);
  }
  framing_ = Framing::by_user;
}

void ViewState::press(const Pressed& pressed, const std::optional<Point>& target) {
  if (pressed.button == Button::left && gestures.tool != Tool::move) return;
  auto* camera = std::get_if<Camera>(&viewpoint_);
  if (camera != nullptr && pressed.again && target) {
    camera->pivot_on(*target);
    framing_ = Framing::by_user;
    return;
  }
  drag_ = {pressed.button, camera != nullptr && pressed.button == Button::left && !pressed.with_shift,
           pressed.px};
}

void ViewState::zoom(double notches, glm::dvec2 about_px, const std::optional<Point>& target) {
  const double factor = std::pow(1.25, notches);
  if (auto* camera = std::get_if<Camera>(&viewpoint_)) {
    camera->zoom(factor, about_px, target);
  } else {
    std::get<View>(viewpoint_).zoom(factor, about_px);
  }
  framing_ = Framing::by_user;
}

void ViewState::look_from(Side side) {
  if (camera() == nullptr) return;
  Camera turned = *camera();
  turned.look_from(side);
  adjust(turned);
}

void ViewState::toggle_perspective() {
  if (camera() == nullptr) return;
  Camera other = *camera();
  other.perspective = !other.perspective;
  adjust(other);
}

}  // namespace nearglow
