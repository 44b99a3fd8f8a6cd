#pragma once

#include <memory>
#include <optional>

#include "app/render/gl/glow_layer.h"
#include "app/render/point_picture.h"
#include "app/workspace/first_view.h"
#include "app/workspace/row_state.h"
#include "core/glow.h"
#include "core/neighbours.h"

namespace nearglow {

/// The point nearest the cursor.
struct Hover {
  Row row;
  Point position;
  glm::dvec2 position_px;
  std::optional<Point> cursor;  ///< In the data's units, which only 2D has.
  glm::dvec2 cursor_px;
};

/// A pinned or found point.
struct Marker {
  Row row;
  Point position;
  glm::dvec2 position_px;
};

/// How the user asked for points to be shown.
struct DrawOptions {
  PaintOptions paint;
  Look look;
  StanceOptions stance;
  bool paused = false;
  std::optional<bool> axes;
  std::optional<bool> tooltip;
};

/// Makes frames: state, then engine, then glow, then OpenGL. The window and `render` both use it. An OpenGL
/// context must be current for as long as it lives.
class Viewer {
 public:
  Viewer(Cloud cloud, double scene_seconds, const DrawOptions& options, RowState inquiry = {});

  ViewState state;

  /// Shows other points. If it throws, the old ones stay.
  void show(Cloud cloud, bool keep_view, RowState inquiry = {});

  /// Changes the inquiry, and the points' paint with it. If it throws, nothing changes.
  void revise(const std::function<void(RowState&)>& change);

  /// As Cloud's functions of the same names.
  void set_recipe(SharedRecipe recipe) { shown_->cloud.set_recipe(std::move(recipe)); }
  void borrow(const Positions& positions);

  /// Shares a framebuffer among the panel, the legend, the axes and the points.
  void lay_out(glm::ivec2 size_px, float scale, float panel_px);

  /// Forces sprites or splats, or with none lets the number of points decide. If it throws, nothing changes.
  void set_form(std::optional<Form> form);
  std::optional<Form> forced_form() const { return options_.paint.form; }

  /// Passes an input to the state, along with the point that it is aimed at.
  void apply(const Input& input);

  /// The point that a cursor at `px` would light. `first_best` is metric_at's result, if a pass has
  /// applied it already.
  std::optional<Row> nearest_to(glm::dvec2 px, std::optional<Candidate> first_best = std::nullopt) const;

  /// Draws to `framebuffer`, which has the size of the state's screen. `now_seconds` never goes back.
  void frame(double now_seconds, GLuint framebuffer);

  /// Whether the next frame would differ even with no input.
  bool is_animating() const;

  bool points_move() const { return cloud().runs() && !state.paused; }
  bool shows_axes() const {
    return state.camera() == nullptr && state.show_axes.value_or(cloud().scene() == nullptr);
  }
  bool shows_tooltip() const { return state.show_tooltip.value_or(!points_move()); }

  const Cloud& cloud() const { return shown_->cloud; }
  const PointPicture& painter() const { return *shown_->painter; }
  const std::optional<Hover>& hover() const { return hover_; }
  const RowState& inquiry() const { return shown_->inquiry; }

  /// Where the inquiry's pins and match were in the last frame.
  const std::vector<Marker>& pins() const { return shown_->pins; }
  const std::optional<Marker>& match() const { return shown_->match; }
  /// The point that the tooltip and the keys are about: a match until the cursor moves, and then the nearest.
  std::optional<Marker> focus() const;
  /// The others of the k nearest, which are lit too.
  const std::vector<Neighbour>& companions() const { return shown_->companions; }

  /// Wall times of the engine's work.
  struct Times {
    double search_seconds = 0;  ///< Of the last search.
    bool search_moved = false;  ///< Whether that pass also moved and drew the points.
    double engine_seconds = 0;  ///< Of all that it did for the last frame.
  };
  const Times& times() const { return times_; }

  /// The ranking that a search from `px` starts with.
  Metric metric_at(glm::dvec2 px) const;

  /// How the points reach OpenGL.
  std::string route() const;

 private:
  /// What is replaced, all at once, when the points change.
  struct Shown {
    Cloud cloud;
    std::unique_ptr<PointPicture> painter;
    RowState inquiry;
    std::optional<UpAxis> styled_for;  ///< What the paint of a styled 3D subject was made with.
    std::optional<glm::dvec2> searched_px;
    Glow glow;
    std::vector<Neighbour> companions;
    std::vector<Marker> pins;
    std::optional<Marker> match;
    std::optional<glm::dvec2> matched_px;  ///< Where the cursor was when the match was found.
  };

  std::optional<Row> find_nearest(const PointPicture::Work& work);
  void find_companions(std::optional<Row> nearest);
  GlowPicture place_glow();
  void place_markers();

  DrawOptions options_;
  PointLayer point_layer_;
  GlowLayer glow_layer_;
  std::unique_ptr<Shown> shown_;
  std::optional<Hover> hover_;
  std::optional<double> last_frame_seconds_;
  Times times_;
};

}  // namespace nearglow
