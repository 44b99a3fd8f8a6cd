#include "app/render/renderer.h"

#include <glm/geometric.hpp>
#include <numbers>

#include "core/search.h"
#include "core/stopwatch.h"

namespace nearglow {
namespace {

/// From the overview and not from the picture, so that the shading holds still while the view pans.
float dense_cover_of(const ViewState& state) {
  if (state.camera() != nullptr) return 0;
  const Extent& extent = state.extent();
  const glm::dvec2 robust_px =
      glm::dvec2(extent.robust_bounds.half_size()) * state.view().magnification() * 2.0;
  const double size_px = state.point_size_px();
  const double disc_px = std::numbers::pi / 4 * size_px * size_px;
  const double cover =
      static_cast<double>(extent.all.points) * disc_px / (robust_px.x + size_px) / (robust_px.y + size_px);
  // A bulk that is smaller than the overview's cells would count its clumps twice.
  return to_float(std::min(cover * extent.clumping, static_cast<double>(extent.all.points) * disc_px / 8));
}

/// Of all of a few rows, or of some from every part of many.
Bounds sampled_bounds(PointSet& points, const RowSet& rows) {
  constexpr Row most = 16'000;
  const Row stride = rows.count() <= most ? 1 : rows.rows() / most;
  std::vector<Row> sample;
  for (Row row = rows.next(0, rows.rows()); row < rows.rows();
       row = rows.next(std::min(row + stride, rows.rows()), rows.rows())) {
    sample.push_back(row);
  }
  Bounds bounds;
  for (const Point& point : points.points_at(sample)) {
    bounds.add(point);
  }
  return bounds;
}

std::optional<UpAxis> up_of(const ViewState& state) {
  return state.camera() != nullptr ? std::optional(state.camera()->up) : std::nullopt;
}

}  // namespace

Viewer::Viewer(Cloud cloud, double scene_seconds, const DrawOptions& options, RowState inquiry)
    : options_(options) {
  state.scene_seconds = scene_seconds;
  state.look = options.look;
  state.paused = options.paused;
  state.show_axes = options.axes;
  state.show_tooltip = options.tooltip;
  show(std::move(cloud), false, std::move(inquiry));
}

void Viewer::show(Cloud cloud, bool keep_view, RowState inquiry) {
  auto painter = std::make_unique<PointPicture>(cloud, options_.paint);
  ViewState next = state;
  Extent extent = cloud.extent();
  if (keep_view) {
    next.show(std::move(extent), std::nullopt);
  } else {
    const Viewpoint viewpoint =
        cloud.dimensions() == 2 ? Viewpoint(View()) : first_camera(cloud.source(), extent, options_.stance);
    next.show(std::move(extent), viewpoint,
              cloud.rows() > 0 ? first_outlook(cloud, options_.stance) : Outlook{});
  }
  if (!inquiry.is_plain()) set_style(cloud, inquiry, height_colors_of(next));

  // A place to look at holds for the first points alone.
  if (cloud.rows() > 0) {
    options_.stance.bounds.reset();
    options_.stance.pose.reset();
  }
  state = std::move(next);
  shown_ =
      std::make_unique<Shown>(Shown{std::move(cloud), std::move(painter), std::move(inquiry), up_of(state)});
  hover_.reset();
}

void Viewer::revise(const std::function<void(RowState&)>& change) {
  RowState next = inquiry();
  change(next);
  next.derive(inquiry());
  if (!next.styles_like(inquiry()) || (!next.is_plain() && shown_->styled_for != up_of(state))) {
    set_style(cloud(), next, height_colors_of(state));
    shown_->glow = {};
  }
  shown_->styled_for = up_of(state);
  shown_->searched_px.reset();
  if (next.match != inquiry().match) shown_->matched_px = state.cursor_px;
  shown_->inquiry = std::move(next);
}

void Viewer::borrow(const Positions& positions) {
  shown_->cloud.borrow(positions);
}

void Viewer::lay_out(glm::ivec2 size_px, float scale, float panel_px) {
  Viewport screen{size_px, scale, panel_px};
  // In a very small picture the points come first.
  const glm::dvec2 room = screen.picture().size_px / double{scale};
  if (shows_axes() && room.x >= 280 && room.y >= 200)
    screen.gutter_px = glm::round(glm::vec2(72, 46) * scale);
  if (inquiry().coloring && room.x >= 480 && room.y >= 160) screen.legend_px = std::round(196 * scale);
  state.resize(screen);
}

void Viewer::set_form(std::optional<Form> form) {
  PaintOptions paint = options_.paint;
  paint.form = form;
  shown_->painter = std::make_unique<PointPicture>(cloud(), paint);
  options_.paint = paint;
}

void Viewer::apply(const Input& input) {
  const auto* command = std::get_if<Command>(&input);
  if (command != nullptr && *command == Command::fit && cloud().is_live())
    state.show(cloud().extent(), std::nullopt);

  if (command != nullptr && *command == Command::fit && inquiry().kept.count > 0) {
    const Bounds kept = sampled_bounds(cloud().points(), *inquiry().kept.rows);
    if (kept.points > 0) return state.fit_part(kept);
  }

  std::optional<glm::dvec2> aim_px;
  if (const auto* scrolled = std::get_if<Scrolled>(&input)) aim_px = scrolled->px;
  if (const auto* pressed = std::get_if<Pressed>(&input); pressed != nullptr && pressed->again)
    aim_px = pressed->px;
  if (command != nullptr) aim_px = state.cursor_px;

  const std::optional<Row> row = aim_px && state.camera() != nullptr ? nearest_to(*aim_px) : std::nullopt;
  state.apply(input, row ? std::optional(cloud().points().position_of(*row)) : std::nullopt);
}

Metric Viewer::metric_at(glm::dvec2 px) const {
  if (state.camera() == nullptr) return Search(state.view().probe(px)).float32_metric();
  return ScreenMetric{state.projection(), px, state.point_size_px() / 2};
}

std::optional<Row> Viewer::nearest_to(glm::dvec2 px, std::optional<Candidate> first_best) const {
  PointSet& points = cloud().points();
  if (state.camera() == nullptr) return Search(state.view().probe(px)).run(points, first_best);
  const Candidate best = first_best ? *first_best : points.pick(metric_at(px));
  return best ? std::optional(best.row) : std::nullopt;
}

void Viewer::frame(double now_seconds, GLuint framebuffer) {
  if (cloud().runs()) state.pass_time(now_seconds - last_frame_seconds_.value_or(now_seconds));
  last_frame_seconds_ = now_seconds;

  if (shown_->styled_for != up_of(state)) revise([](RowState&) {});
  const Stopwatch watch;
  const PointPicture::Work work =
      shown_->painter->update(cloud(), state, metric_at(state.cursor_px.value_or(glm::dvec2(0))));
  shown_->glow.update(find_nearest(work), now_seconds, state.look.fade_seconds);
  const GlowPicture glow = place_glow();
  place_markers();
  times_.engine_seconds = watch.seconds();

  shown_->painter->pass_to(point_layer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const bool shines = cloud().scene() != nullptr && cloud().scene()->shines();
  point_layer_.shade(
      {state.look.resting_brightness, dense_cover_of(state), state.look.lighting * (shines ? 0.05F : 1),
       state.camera() != nullptr && state.camera()->perspective, inquiry().coloring != nullptr});
  glow_layer_.draw(glow, state.screen().size_px);
  check_gl("a frame");
}

std::optional<Row> Viewer::find_nearest(const PointPicture::Work& work) {
  if (!work.changed && state.cursor_px && state.cursor_px == shown_->searched_px)
    return shown_->glow.nearest();
  shown_->searched_px = state.cursor_px;
  const Stopwatch watch;
  const std::optional<Row> nearest = state.cursor_px ? nearest_to(*state.cursor_px, work.best) : std::nullopt;
  if (state.cursor_px || work.best) {
    times_.search_seconds = watch.seconds() + (work.best ? work.seconds : 0);
    times_.search_moved = work.best.has_value();
  }
  find_companions(nearest);
  return nearest;
}

/// In 2D they are the nearest to the cursor. In 3D, where the cursor has no depth, to the point under it.
void Viewer::find_companions(std::optional<Row> nearest) {
  std::vector<Neighbour>& companions = shown_->companions;
  companions.clear();
  if (!nearest || !state.cursor_px || inquiry().k < 2) return;
  PointSet& points = cloud().points();
  const Probe probe =
      state.camera() == nullptr ? state.view().probe(*state.cursor_px) : Probe{points.position_of(*nearest)};
  companions = nearest_other_than(*nearest, points, probe, inquiry().k - 1);
}

void Viewer::place_markers() {
  std::vector<Row> rows = inquiry().pins;
  if (inquiry().match) rows.push_back(*inquiry().match);
  const std::vector<Point> positions = rows.empty() ? std::vector<Point>() : cloud().points().points_at(rows);
  shown_->pins.clear();
  shown_->match.reset();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Marker marker{rows[i], positions[i], state.to_px(positions[i])};
    if (i < inquiry().pins.size()) {
      shown_->pins.push_back(marker);
    } else {
      shown_->match = marker;
    }
  }
}

/// Lit points are fetched every frame, so that they follow their points.
GlowPicture Viewer::place_glow() {
  const std::vector<Glow::Light>& lights = shown_->glow.lights();
  std::vector<Row> rows(lights.size());
  std::transform(lights.begin(), lights.end(), rows.begin(),
                 [](const Glow::Light& light) { return light.row; });
  const std::vector<Point> positions = cloud().points().points_at(rows);

  GlowPicture picture{.point_size_px = state.point_size_px(), .scale = state.screen().scale};
  for (const Neighbour& companion : companions()) {
    picture.spots.push_back({state.to_px(companion.position), 0.6F});
  }
  for (std::size_t i = 0; i < lights.size(); ++i) {
    picture.spots.push_back({state.to_px(positions[i]), lights[i].strength});
  }
  hover_.reset();
  if (shown_->glow.nearest() && state.cursor_px) {
    picture.cursor_px = state.cursor_px;
    hover_ = {rows.back(), positions.back(), picture.spots.back().px, std::nullopt, *state.cursor_px};
    if (state.camera() == nullptr) hover_->cursor = state.view().to_data(*state.cursor_px);
  }
  return picture;
}

std::optional<Marker> Viewer::focus() const {
  if (!hover_) return match();
  const std::optional<glm::dvec2>& matched_px = shown_->matched_px;
  if (match() && matched_px && glm::distance(*matched_px, hover_->cursor_px) < 8) return match();
  return Marker{hover_->row, hover_->position, hover_->position_px};
}

bool Viewer::is_animating() const {
  return points_move() || shown_->glow.is_fading() || painter().is_busy();
}

std::string Viewer::route() const {
  std::string form = painter().form() == Form::sprites ? "sprites" : "splats";
  if (cloud().engine().backend() == Backend::cpu) return form;
  return form + (painter().uses_interop() ? ", through interop" : ", through the host");
}

}  // namespace nearglow
