#pragma once

#include <optional>

#include "app/render/frame_budget.h"
#include "app/render/gl/engine_buffer.h"
#include "app/render/gl/point_layer.h"
#include "app/workspace/cloud.h"
#include "app/workspace/view_state.h"

namespace nearglow {

/// How points get from an engine to OpenGL.
struct PaintOptions {
  std::optional<Form> form;  ///< Empty chooses by the number of points.
  bool allow_interop = true;
  /// Whether more frames will follow. If so, still points are sorted into tiles and may be drawn in portions.
  bool interactive = false;
};

/// The colours of points that have no others, in this view.
HeightColors height_colors_of(const ViewState& state);

/// Keeps the picture of one subject's points up to date, with only the work that each frame's changes call
/// for.
class PointPicture {
 public:
  /// Throws OutOfMemory if there is no room to draw the points.
  PointPicture(const Cloud& cloud, const PaintOptions& options);

  /// What the engine did for a frame.
  struct Work {
    bool changed = false;           ///< The view or the points are not what they were.
    std::optional<Candidate> best;  ///< Under the ranking, if a pass that moved the points applied it.
    double seconds = 0;
  };

  /// The engine's part of a frame. A scene that is running is also ranked on the way.
  Work update(const Cloud& cloud, const ViewState& state, const Metric& metric);

  /// OpenGL's part. It comes after all of the engine's work, which on one GPU would queue behind it.
  void pass_to(PointLayer& layer);

  /// Whether it has work for another frame, even if nothing changes.
  bool is_busy() const { return !budget_.is_complete() || (sorted_share_ && *sorted_share_ < 1); }

  Form form() const { return form_; }
  bool uses_interop() const { return buffer_ && buffer_->is_shared(); }
  std::string why_copying() const { return buffer_ ? buffer_->why_not_shared() : ""; }
  float drawn_share() const { return budget_.share(); }
  /// How far the sorting into tiles is, if it is called for.
  std::optional<double> sorted_share() const { return sorted_share_; }

 private:
  /// All that the picture depends on.
  struct Picture {
    Viewpoint viewpoint;
    PointStyle style;
    std::uint64_t revision;
    bool operator==(const Picture&) const = default;
  };

  void index_further(const Cloud& cloud, const ViewState& state);
  void make_room(const Cloud& cloud, const Drawing& drawing);

  PaintOptions options_;
  Form form_;
  Row rows_;
  FrameBudget budget_;
  std::optional<EngineBuffer> buffer_;
  std::optional<Picture> picture_;
  std::optional<double> sorted_share_;
  bool has_news_ = false;
};

}  // namespace nearglow
