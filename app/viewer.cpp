#include "app/viewer.h"

#include <numbers>

#include "core/search.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// The colour of points that have none of their own.
const Paint plain_paint = paint_from_map(0.45F);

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
  show(std::move(subject), false);
}

void Viewer::show(Subject subject, bool keep_view) {
  EngineBuffer sprites(subject.engine(), subject.rows() * sizeof(Sprite),
                       "drawing " + counted(subject.rows(), "point"), options_.allow_interop);
  state.show(overview_of(subject), keep_view);
  shown_ = std::make_unique<Shown>(Shown{std::move(subject), std::move(sprites)});
  hover_.reset();
}

void Viewer::frame(double now_seconds, GLuint framebuffer) {
  if (subject().scene() != nullptr) state.pass_time(now_seconds - last_frame_seconds_.value_or(now_seconds));
  last_frame_seconds_ = now_seconds;

  const glm::ivec2 screen_px = state.screen().size_px;
  const std::optional<Row> nearest =
      move_search_and_draw({state.view(), screen_px, state.point_size_px(), state.scene_seconds});
  shown_->glow.update(nearest, now_seconds, state.settings.fade_seconds);
  const GlowPicture glow = place_glow();

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, screen_px.x, screen_px.y);
  point_layer_.shade({state.settings.resting_brightness, dense_cover_of(state)});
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
  const Search search(picture.view.probe(state.cursor_px.value_or(glm::dvec2(0))));
  std::optional<Candidate> found_while_moving;
  double moving_seconds = 0;
  if (redraw) {
    shown_->sprites.fill([&](Canvas canvas) {
      const Drawing drawing{picture.view.projection(), canvas};
      if (subject().scene() == nullptr) return points.draw(drawing, plain_paint);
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
    nearest = search.run(points, found_while_moving);
    search_time_ = {moving_seconds + watch.seconds(), found_while_moving.has_value()};
  }
  // Last, so that the search does not queue behind OpenGL's work on the same GPU.
  if (redraw)
    point_layer_.draw_sprites(shown_->sprites.id(), subject().rows(), picture.point_size_px,
                              picture.screen_px);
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
    picture.spots.push_back({state.view().to_px(positions[i]), lights[i].strength});
  }
  hover_.reset();
  if (shown_->glow.nearest() && state.cursor_px) {
    picture.cursor_px = state.cursor_px;
    hover_ = {rows.back(), positions.back(), picture.spots.back().px, state.view().to_data(*state.cursor_px),
              *state.cursor_px};
  }
  return picture;
}

bool Viewer::is_animating() const {
  const bool moving = subject().scene() != nullptr && !state.settings.paused && state.settings.speed > 0;
  return moving || shown_->glow.is_fading();
}

std::string Viewer::route() const {
  if (subject().engine().backend() == Backend::cpu) return "sprites";
  return shown_->sprites.is_shared() ? "sprites, through interop" : "sprites, copied through the host";
}

}  // namespace nearglow
