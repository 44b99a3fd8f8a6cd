#include "app/workspace/highlights.h"

#include <glm/geometric.hpp>

#include <utility>

#include "core/search.h"
#include "core/stopwatch.h"

namespace nearglow {

Metric metric_at(const ViewState& view, glm::dvec2 px) {
  if (view.camera() == nullptr) return Search(view.view_2d().probe(px)).float32_metric();
  return ScreenMetric{view.projection(), px, view.point_size_px() / 2};
}

std::optional<Row> row_at(PointSet& points, const ViewState& view, glm::dvec2 px,
                          std::optional<Candidate> first_best) {
  if (view.camera() == nullptr) return Search(view.view_2d().probe(px)).run(points, first_best);
  const Candidate best = points.pick_by_layer(std::get<ScreenMetric>(metric_at(view, px)), first_best);
  return best ? std::optional(best.row) : std::nullopt;
}

std::optional<double> Highlights::update(PointSet& points, const ViewState& view, const RowState& rows,
                                         std::optional<Candidate> first_best, double now_seconds,
                                         bool may_wait) {
  const Query query{view.cursor_px(),     view.viewpoint(),       view.viewport().size_px,
                    view.point_size_px(), points.info().revision, rows.k};
  std::optional<double> search_seconds;
  if (query != query_ || is_waiting_) {
    const auto search = [&] {
      const Stopwatch watch;
      nearest_ = query.cursor_px ? row_at(points, view, *query.cursor_px, first_best) : std::nullopt;
      if (query.cursor_px) search_seconds = watch.seconds();
      find_companions(points, view, rows.k);
    };
    is_waiting_ = may_wait ? (search(), false) : !points.without_waiting(search);
    if (is_waiting_) {
      nearest_.reset();
      companions_.clear();
    }
    query_ = query;
  }
  glow_.update(nearest_, now_seconds, view.look.fade_seconds);
  place(points, view, rows);
  return search_seconds;
}

/// In 2D they are the nearest to the cursor. In 3D, where the cursor has no depth, to the point under it.
void Highlights::find_companions(PointSet& points, const ViewState& view, std::size_t k) {
  companions_.clear();
  if (!nearest_ || k < 2) return;
  const Probe probe = view.camera() == nullptr ? view.view_2d().probe(*view.cursor_px())
                                               : Probe{points.position_of(*nearest_)};
  companions_ = nearest_other_than(*nearest_, points, probe, k - 1);
}

void Highlights::place(PointSet& points, const ViewState& view, const RowState& rows) {
  std::vector<Row> wanted = rows.pins;
  if (rows.search.match) wanted.push_back(*rows.search.match);
  std::ranges::transform(glow_.lights(), std::back_inserter(wanted), &Glow::Light::row);
  const std::vector<Point> positions = points.points_at(wanted);
  const auto marker = [&](std::size_t i) {
    return Marker{wanted[i], positions[i], view.to_px(positions[i])};
  };

  std::size_t next = 0;
  pins_.resize(rows.pins.size());
  std::ranges::generate(pins_, [&] { return marker(next++); });
  if (!match_ || match_->row != rows.search.match) matched_px_ = view.cursor_px();
  match_ = rows.search.match ? std::optional(marker(next++)) : std::nullopt;

  spots_.clear();
  for (const Neighbour& companion : companions_) {
    spots_.push_back({view.to_px(companion.position), 0.6F});
  }
  for (const Glow::Light& light : glow_.lights()) {
    spots_.push_back({marker(next++).position_px, light.strength});
  }
  hover_.reset();
  if (!nearest_) return;
  hover_ = {marker(next - 1), *view.cursor_px()};
  if (view.camera() == nullptr) hover_->cursor = view.view_2d().to_data(hover_->cursor_px);
}

std::vector<Row> Highlights::lit_rows() const {
  std::vector<Row> rows(glow_.lights().size());
  std::ranges::transform(glow_.lights(), rows.begin(), &Glow::Light::row);
  return rows;
}

void Highlights::move_to(std::vector<std::optional<Row>> lit, const RowState& rows) {
  for (std::optional<Row>& row : lit) {
    if (row && rows.on_show().rows && !rows.on_show().rows->contains(*row)) row.reset();
  }
  Highlights moved;
  moved.glow_ = glow_;
  moved.glow_.move_to(lit);
  if (match_ && rows.search.match) moved.match_ = {*rows.search.match, match_->position, match_->position_px};
  moved.matched_px_ = matched_px_;
  *this = std::move(moved);
}

std::optional<Marker> Highlights::focus() const {
  if (!hover_ || (match_ && matched_px_ && glm::distance(*matched_px_, hover_->cursor_px) < 8)) return match_;
  return *hover_;
}

const std::vector<Neighbour>& Highlights::neighbours_of(Row row, PointSet& points, const RowState& rows) {
  const std::size_t count = rows.k > 1 ? rows.k : 5;
  if (const std::tuple wanted(row, points.info().revision, count); wanted != neighbours_for_) {
    neighbours_ = nearest_other_than(row, points, {points.position_of(row)}, count);
    neighbours_for_ = wanted;
  }
  return neighbours_;
}

}  // namespace nearglow
