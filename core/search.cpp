#include "core/search.h"

#include <algorithm>
#include <glm/common.hpp>

#include "core/length.h"

namespace nearglow {
namespace {

/// With scales more unequal than this, an offset could overflow float32 before being scaled down.
bool suits_float32(const Point& scale) {
  return std::min({scale.x, scale.y, scale.z}) > 0x1p-40;
}

/// A key that overflowed or underflowed is unreliable, unless its point is exactly at the probe.
template <class Real>
bool is_trustworthy(PointSet& points, const Probe& probe, Candidate best) {
  if (!best) return false;
  if (best.key >= key_of(std::numeric_limits<Real>::min())) return true;
  return Offset<double>(probe)(points.position_of(best.row)) == Point(0.0);
}

}  // namespace

Search::Search(const Probe& probe) : probe_(probe) {
  // Only the scales' ratios matter. Equal scales become exactly 1, which keeps exact ties exact.
  const Point scale = glm::abs(probe.scale);
  probe_.scale = scale / std::max({scale.x, scale.y, scale.z});
}

std::pair<Metric, PassResult> Search::pick(PointSet& points, std::optional<Candidate> float32_best,
                                           bool wants_runner_up) const {
  const auto pick_by = [&](const Metric& metric) {
    return std::pair(metric, points.pass({.pick = metric, .wants_runner_up = wants_runner_up}));
  };
  if (points.info().type == NumberType::float32 && suits_float32(probe_.scale)) {
    const auto narrow = float32_best ? std::pair(Metric(float32_metric()), PassResult{*float32_best})
                                     : pick_by(float32_metric());
    if (is_trustworthy<float>(points, probe_, narrow.second.best)) return narrow;
  }
  const auto wide = pick_by(Distance<double>(probe_));
  if (is_trustworthy<double>(points, probe_, wide.second.best)) return wide;
  // Squares also leave float64's range, for distances over 1e154 or under 1e-154. Rescale and retry.
  Probe rescaled = probe_;
  rescaled.scale *= wide.second.best ? 0x1p600 : 0x1p-600;
  return pick_by(Distance<double>(rescaled));
}

std::optional<Row> Search::run(PointSet& points, std::optional<Candidate> float32_best) const {
  const Candidate best = pick(points, float32_best, /*wants_runner_up=*/false).second.best;
  return best ? std::optional(best.row) : std::nullopt;
}

std::vector<Candidate> Search::contenders(PointSet& points) const {
  const auto [metric, result] = pick(points, std::nullopt, /*wants_runner_up=*/true);
  if (!result.best) return {};
  // A float32 key is within 8 units in its last place. A float64 key is cut short, which is a larger error.
  const Key limit = result.best.key + (std::holds_alternative<Distance<float>>(metric) ? 32 : 1);
  if (result.best.key == 0 || result.runner_up > limit) return {result.best};
  std::vector<Candidate> found = points.collect(metric, {limit, points.info().count}, most_ties + 1);
  if (found.size() > most_ties) found = {result.best};
  return found;
}

double distance_between(const Point& a, const Point& b) {
  return length_of(a - b);
}

}  // namespace nearglow
