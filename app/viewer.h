#pragma once

#include <memory>
#include <optional>

#include "app/gl/engine_buffer.h"
#include "app/gl/glow_layer.h"
#include "app/gl/point_layer.h"
#include "app/stance.h"
#include "app/subject.h"
#include "app/viewer_state.h"
#include "core/glow.h"

namespace nearglow {

/// The point nearest the cursor.
struct Hover {
  Row row;
  Point position;
  glm::dvec2 position_px;
  std::optional<Point> cursor;  ///< In the data's units, which only 2D has.
  glm::dvec2 cursor_px;
};

/// How the user asked for points to be shown.
struct DrawOptions {
  bool allow_interop = true;
  std::optional<float> point_size;
  StanceOptions stance;
};

/// Makes frames: state, then engine, then glow, then OpenGL. The window and `render` both use it. An OpenGL
/// context must be current for as long as it lives.
class Viewer {
 public:
  Viewer(Subject subject, double scene_seconds, const DrawOptions& options);

  ViewerState state;

  /// Shows other points. If it throws, the old ones stay.
  void show(Subject subject, bool keep_view);

  /// Passes an input to the state, along with the point that it is aimed at.
  void apply(const Input& input);

  /// Draws to `framebuffer`, which has the size of the state's screen. `now_seconds` never goes back.
  void frame(double now_seconds, GLuint framebuffer);

  /// Whether the next frame would differ even with no input.
  bool is_animating() const;

  const Subject& subject() const { return shown_->subject; }
  const std::optional<Hover>& hover() const { return hover_; }

  /// The wall time of the last search, and whether that pass also moved and drew the points.
  struct SearchTime {
    double seconds = 0;
    bool with_move = false;
  };
  const SearchTime& search_time() const { return search_time_; }

  /// How the points reach OpenGL, and why if a faster way failed.
  std::string route() const;
  const std::string& why_copying() const { return shown_->sprites.why_not_shared(); }

 private:
  /// All that the picture of the points depends on.
  struct Picture {
    Viewpoint viewpoint;
    PointStyle style;
    double scene_seconds;
    bool operator==(const Picture&) const = default;
  };

  /// What is replaced, all at once, when the points change.
  struct Shown {
    Subject subject;
    EngineBuffer sprites;
    std::optional<Picture> picture;
    std::optional<glm::dvec2> searched_px;
    Glow glow;
  };

  std::optional<Row> nearest_to(glm::dvec2 px,
                                std::optional<Candidate> found_while_moving = std::nullopt) const;
  std::optional<Row> move_search_and_draw(const Picture& picture);
  GlowPicture place_glow();

  DrawOptions options_;
  PointLayer point_layer_;
  GlowLayer glow_layer_;
  std::unique_ptr<Shown> shown_;
  std::optional<Hover> hover_;
  std::optional<double> last_frame_seconds_;
  SearchTime search_time_;
};

}  // namespace nearglow
