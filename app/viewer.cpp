#include "app/viewer.h"

#include <numbers>

#include "core/search.h"
#include "core/stopwatch.h"

namespace nearglow {
namespace {

/// From the overview and not from the picture, so that the shading holds still while the view pans.
float dense_cover_of(const ViewerState& state) {
  if (state.camera() != nullptr) return 0;
  const Overview& overview = state.overview();
  const glm::dvec2 bulk_px = glm::dvec2(overview.bulk.half_size()) * state.view().magnification() * 2.0;
  const double size_px = state.point_size_px();
  const double disc_px = std::numbers::pi / 4 * size_px * size_px;
  const double cover =
      static_cast<double>(overview.all.points) * disc_px / (bulk_px.x + size_px) / (bulk_px.y + size_px);
  return to_float(cover * overview.clumping);
}

}  // namespace

Viewer::Viewer(Subject subject, double scene_seconds, const DrawOptions& options) : options_(options) {
  state.scene_seconds = scene_seconds;
  state.look.point_size = options.point_size;
  state.paused = options.paused;
  show(std::move(subject), false);
}

void Viewer::show(Subject subject, bool keep_view) {
  auto painter = std::make_unique<Painter>(subject, options_.paint);
  Overview overview = subject.overview();
  std::optional<Viewpoint> viewpoint;
  if (!keep_view) {
    viewpoint = subject.dimensions() == 2 ? Viewpoint(View())
                                          : first_camera(subject.source(), overview, options_.stance);
  }
  state.show(std::move(overview), viewpoint);
  shown_ = std::make_unique<Shown>(Shown{std::move(subject), std::move(painter)});
  hover_.reset();
}

void Viewer::set_form(std::optional<Form> form) {
  PaintOptions paint = options_.paint;
  paint.form = form;
  shown_->painter = std::make_unique<Painter>(subject(), paint);
  options_.paint = paint;
}

void Viewer::apply(const Input& input) {
  std::optional<glm::dvec2> aim_px;
  if (const auto* scrolled = std::get_if<Scrolled>(&input)) aim_px = scrolled->px;
  if (const auto* pressed = std::get_if<Pressed>(&input); pressed != nullptr && pressed->again)
    aim_px = pressed->px;
  if (std::holds_alternative<Command>(input)) aim_px = state.cursor_px;

  const std::optional<Row> row = aim_px && state.camera() != nullptr ? nearest_to(*aim_px) : std::nullopt;
  state.apply(input, row ? std::optional(position_of(subject().points(), *row)) : std::nullopt);
}

Ranking Viewer::ranking_from(glm::dvec2 px) const {
  if (state.camera() == nullptr) return Search(state.view().probe(px)).float32_ranking();
  return Sight{state.projection(), px, state.point_size_px() / 2};
}

std::optional<Row> Viewer::nearest_to(glm::dvec2 px, std::optional<Candidate> first_best) const {
  PointSet& points = subject().points();
  if (state.camera() == nullptr) return Search(state.view().probe(px)).run(points, first_best);
  const Candidate best = first_best ? *first_best : points.scan(ranking_from(px));
  return best ? std::optional(best.row) : std::nullopt;
}

void Viewer::frame(double now_seconds, GLuint framebuffer) {
  if (subject().scene() != nullptr) state.pass_time(now_seconds - last_frame_seconds_.value_or(now_seconds));
  last_frame_seconds_ = now_seconds;

  const Stopwatch watch;
  const Painter::Work work =
      shown_->painter->update(subject(), state, ranking_from(state.cursor_px.value_or(glm::dvec2(0))));
  shown_->glow.update(find_nearest(work), now_seconds, state.look.fade_seconds);
  const GlowPicture glow = place_glow();
  times_.engine_seconds = watch.seconds();

  shown_->painter->pass_to(point_layer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  point_layer_.shade({state.look.resting_brightness, dense_cover_of(state), state.look.lighting,
                      state.camera() != nullptr && state.camera()->perspective});
  glow_layer_.draw(glow, state.screen().size_px);
  check_gl("a frame");
}

std::optional<Row> Viewer::find_nearest(const Painter::Work& work) {
  if (!work.changed && state.cursor_px == shown_->searched_px) return shown_->glow.nearest();
  shown_->searched_px = state.cursor_px;
  const Stopwatch watch;
  const std::optional<Row> nearest = state.cursor_px ? nearest_to(*state.cursor_px, work.best) : std::nullopt;
  if (state.cursor_px || work.best) {
    times_.search_seconds = watch.seconds() + (work.best ? work.seconds : 0);
    times_.search_moved = work.best.has_value();
  }
  return nearest;
}

/// Lit points are fetched every frame, so that they follow their points.
GlowPicture Viewer::place_glow() {
  const std::vector<Glow::Light>& lights = shown_->glow.lights();
  std::vector<Row> rows(lights.size());
  std::transform(lights.begin(), lights.end(), rows.begin(),
                 [](const Glow::Light& light) { return light.row; });
  const std::vector<Point> positions = subject().points().gather(rows);

  GlowPicture picture{.point_size_px = state.point_size_px(), .scale = state.screen().scale};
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

bool Viewer::is_animating() const {
  const bool moving = subject().scene() != nullptr && !state.paused;
  return moving || shown_->glow.is_fading() || painter().is_busy();
}

std::string Viewer::route() const {
  std::string form = painter().form() == Form::sprites ? "sprites" : "splats";
  if (subject().engine().backend() == Backend::cpu) return form;
  return form + (painter().uses_interop() ? ", through interop" : ", through the host");
}

}  // namespace nearglow
