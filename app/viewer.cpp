#include "app/viewer.h"

#include <numbers>

#include "core/search.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow {
namespace {

Tint tint_of(const ViewerState& state) {
  if (state.camera() == nullptr) return {};
  const UpAxis up = state.camera()->up;
  const double low = state.overview().bulk.min[up.axis];
  const double high = state.overview().bulk.max[up.axis];
  if (high == low) return {up.axis, low - 1, 0.5};
  return {up.axis, up.reversed ? high : low, (up.reversed ? -1 : 1) / (high - low)};
}

Overview overview_of(const Subject& subject) {
  if (subject.dataset() != nullptr) return survey(subject.points(), subject.dataset()->bounds);
  Bounds extent = subject.scene()->extent();
  extent.points = subject.rows();
  Overview overview = survey(subject.points(), extent);
  overview.bulk = extent;
  return overview;
}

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
  show(std::move(subject), false);
}

void Viewer::show(Subject subject, bool keep_view) {
  EngineBuffer sprites(subject.engine(), subject.rows() * sizeof(Sprite),
                       "drawing " + counted(subject.rows(), "point"), options_.allow_interop);
  Overview overview = overview_of(subject);
  std::optional<Viewpoint> viewpoint;
  if (!keep_view)
    viewpoint = subject.dimensions() == 2 ? Viewpoint(View())
                                          : first_camera(subject.source(), overview, options_.stance);
  state.show(std::move(overview), viewpoint);
  shown_ = std::make_unique<Shown>(Shown{std::move(subject), std::move(sprites)});
  hover_.reset();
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

std::optional<Row> Viewer::nearest_to(glm::dvec2 px, std::optional<Candidate> found_while_moving) const {
  PointSet& points = subject().points();
  if (state.camera() == nullptr) return Search(state.view().probe(px)).run(points, found_while_moving);
  const Candidate best = points.scan(Sight{state.projection(), px, state.point_size_px() / 2});
  return best ? std::optional(best.row) : std::nullopt;
}

void Viewer::frame(double now_seconds, GLuint framebuffer) {
  if (subject().scene() != nullptr) state.pass_time(now_seconds - last_frame_seconds_.value_or(now_seconds));
  last_frame_seconds_ = now_seconds;

  const glm::ivec2 screen_px = state.screen().size_px;
  const std::optional<Row> nearest =
      move_search_and_draw({state.viewpoint(),
                            {screen_px, state.point_size_px(), state.camera() != nullptr},
                            state.scene_seconds});
  shown_->glow.update(nearest, now_seconds, state.look.fade_seconds);
  const GlowPicture glow = place_glow();

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, screen_px.x, screen_px.y);
  point_layer_.shade({state.look.resting_brightness, dense_cover_of(state), state.look.lighting,
                      state.camera() != nullptr && state.camera()->perspective});
  glow_layer_.draw(glow, screen_px);
  check_gl("a frame");
}

/// Does only the work that a change since the last frame calls for.
std::optional<Row> Viewer::move_search_and_draw(const Picture& picture) {
  const bool redraw = picture != shown_->picture;
  if (!redraw && state.cursor_px == shown_->searched_px) return shown_->glow.nearest();
  shown_->picture = picture;
  shown_->searched_px = state.cursor_px;

  PointSet& points = subject().points();

  std::optional<Candidate> found_while_moving;
  double moving_seconds = 0;
  if (redraw) {
    shown_->sprites.fill([&](Canvas canvas) {
      const Drawing drawing{state.projection(), canvas, tint_of(state)};
      if (subject().scene() == nullptr) return points.draw(drawing);
      const Search search(state.view().probe(state.cursor_px.value_or(glm::dvec2(0))));
      const Stopwatch watch;
      found_while_moving =
          points.move(subject().scene()->at(picture.scene_seconds), search.float32_ranking(), drawing);
      moving_seconds = watch.seconds();
      search_time_ = {moving_seconds, true};
    });
  }

  std::optional<Row> nearest;
  if (state.cursor_px) {
    const Stopwatch watch;
    nearest = nearest_to(*state.cursor_px, found_while_moving);
    search_time_ = {moving_seconds + watch.seconds(), found_while_moving.has_value()};
  }
  // Last, so that the search does not queue behind OpenGL's work on the same GPU.
  if (redraw) point_layer_.draw_sprites(shown_->sprites.id(), subject().rows(), picture.style);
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
  return moving || shown_->glow.is_fading();
}

std::string Viewer::route() const {
  if (subject().engine().backend() == Backend::cpu) return "sprites";
  return shown_->sprites.is_shared() ? "sprites, through interop" : "sprites, copied through the host";
}

}  // namespace nearglow
