#pragma once

#include "app/workspace/row_state.h"
#include "app/workspace/view_state.h"
#include "core/glow.h"
#include "core/neighbours.h"

namespace nearglow {

/// The metric that a pick from `px` starts with.
Metric metric_at(const ViewState& view, glm::dvec2 px);

/// The row that a cursor at `px` would light. `first_best` is the result of metric_at, if a pass has applied
/// it.
std::optional<Row> row_at(PointSet& points, const ViewState& view, glm::dvec2 px,
                          std::optional<Candidate> first_best = std::nullopt);

/// A point that is singled out, and where it is now.
struct Marker {
  Row row;
  Point position;
  glm::dvec2 position_px;
};

/// The point nearest the cursor.
struct Hover : Marker {
  glm::dvec2 cursor_px;
  std::optional<Point> cursor;  ///< In the data's units, which only 2D has.
};

/// A lit point on screen.
struct GlowSpot {
  glm::dvec2 px;
  float strength;
};

/// The points that a frame singles out: the nearest with its fading trail, the pins and a search's match.
class Highlights {
 public:
  /// Searches again if the cursor, the view or the points have changed, and then returns how long that took.
  /// Fetches every highlighted position, so that each follows its point. Unless it `may_wait`, a search that
  /// needs the disk is left to later calls, and nothing is hovered meanwhile.
  std::optional<double> update(PointSet& points, const ViewState& view, const RowState& rows,
                               std::optional<Candidate> first_best, double now_seconds, bool may_wait = true);
  bool is_waiting() const { return is_waiting_; }

  /// For when lit rows may have been hidden.
  void clear_trail() { glow_ = {}; }

  /// The rows of the trail, and what they are in another frame, whose state is `rows`.
  std::vector<Row> lit_rows() const;
  void move_to(std::vector<std::optional<Row>> lit, const RowState& rows);

  bool is_fading() const { return glow_.is_fading(); }

  const std::optional<Hover>& hover() const { return hover_; }
  /// The others of the k nearest, which are lit too.
  const std::vector<Neighbour>& companions() const { return companions_; }
  /// The companions, and then the trail from its dimmest point to the hovered one.
  const std::vector<GlowSpot>& spots() const { return spots_; }
  const std::vector<Marker>& pins() const { return pins_; }
  const std::optional<Marker>& match() const { return match_; }

  /// The point that the tooltip and the keys are about: a match until the cursor moves, and then the nearest.
  std::optional<Marker> focus() const;

  /// The points nearest a pinned row, without it. The last answer is cached.
  const std::vector<Neighbour>& neighbours_of(Row row, PointSet& points, const RowState& rows);

 private:
  /// All that a search depends on.
  struct Query {
    std::optional<glm::dvec2> cursor_px;
    Viewpoint viewpoint;
    glm::ivec2 size_px;
    float point_size_px;
    std::uint64_t revision;
    std::size_t k;
    bool operator==(const Query&) const = default;
  };

  void find_companions(PointSet& points, const ViewState& view, std::size_t k);
  void place(PointSet& points, const ViewState& view, const RowState& rows);

  std::optional<Query> query_;
  bool is_waiting_ = false;
  std::optional<Row> nearest_;
  Glow glow_;
  std::optional<Hover> hover_;
  std::vector<Neighbour> companions_;
  std::vector<GlowSpot> spots_;
  std::vector<Marker> pins_;
  std::optional<Marker> match_;
  std::optional<glm::dvec2> matched_px_;  ///< Where the cursor was when the match was found.
  std::vector<Neighbour> neighbours_;
  std::optional<std::tuple<Row, std::uint64_t, std::size_t>> neighbours_for_;
};

}  // namespace nearglow
